"""The files that a run made."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("runs", sa.Column("artifacts", JSONB(), server_default="[]", nullable=False))
    op.create_table(
        "artifacts",
        sa.Column("experiment_id", sa.Uuid(), primary_key=True),
        sa.Column("trial", sa.BigInteger(), primary_key=True),
        sa.Column("repetition", sa.BigInteger(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["experiment_id", "trial", "repetition"],
            ["runs.experiment_id", "runs.trial", "runs.repetition"],
            ondelete="CASCADE",
        ),
    )

import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";

import type { Account } from "../api/types";
import { useChangeUser, useDeleteUser, useRenewInvitation } from "../api/users";
import { ConfirmedRowButton, RowButton } from "../components/RowButton";
import { Failure } from "../components/states";
import { AllowanceForm } from "./AllowanceForm";
import { InvitationLink } from "./InvitationLink";

interface Props {
  user: Account;
}

export function UserActions({ user }: Props): ReactNode {
  const deletion = useDeleteUser(user.id);
  return (
    <>
      <QuotasButton user={user} />
      {!user.disabled && <NewLinkButton user={user} />}
      <AccessButton user={user} />
      <ConfirmedRowButton
        action="Delete"
        subject={user.name}
        request={deletion}
        onConfirm={(options) => deletion.mutate(undefined, options)}
      >
        This removes the account for good, with all its experiments and uploads. To keep those,
        disable it.
      </ConfirmedRowButton>
    </>
  );
}

function QuotasButton({ user }: Props): ReactNode {
  const change = useChangeUser(user.id);
  const [opened, { open, close }] = useDisclosure(false, { onOpen: change.reset });
  return (
    <>
      <RowButton action="Quotas" subject={user.name} onClick={open} />
      <Modal opened={opened} title={`Quotas of ${user.name}`} onClose={close}>
        <AllowanceForm
          initial={user}
          action="Save"
          request={change}
          onSend={(allowance) => change.mutate(allowance, { onSuccess: close })}
          onCancel={close}
        />
      </Modal>
    </>
  );
}

function NewLinkButton({ user }: Props): ReactNode {
  const renew = useRenewInvitation(user.id);
  const [opened, { open, close }] = useDisclosure(false, { onOpen: renew.reset });
  return (
    <>
      <RowButton action="New link" subject={user.name} onClick={open} />
      <Modal
        opened={opened}
        title={`A new link for ${user.name}`}
        size="lg"
        closeOnClickOutside={false}
        onClose={close}
      >
        {renew.data ? (
          <InvitationLink invitation={renew.data} />
        ) : (
          <Stack gap="sm">
            <Text size="sm">
              For a lost invitation or a forgotten password. An earlier link stops working. Using
              the new one replaces their password, and ends their sessions and API tokens.
            </Text>
            {renew.error && <Failure title="Could not create the link" error={renew.error} />}
            <Group justify="flex-end">
              <Button loading={renew.isPending} onClick={() => renew.mutate()}>
                Create the link
              </Button>
            </Group>
          </Stack>
        )}
      </Modal>
    </>
  );
}

function AccessButton({ user: { id, name, disabled } }: Props): ReactNode {
  const change = useChangeUser(id);
  if (disabled) {
    return (
      <>
        <RowButton
          action="Enable"
          subject={name}
          onClick={() => change.mutate({ disabled: false })}
        />
        {change.error && <Failure title="Could not enable" error={change.error} />}
      </>
    );
  }
  return (
    <ConfirmedRowButton
      action="Disable"
      subject={name}
      request={change}
      onConfirm={(options) => change.mutate({ disabled: true }, options)}
    >
      They are shut out, their unfinished experiments are cancelled, and their shared links stop
      working. What they have stored stays, and you can enable them again.
    </ConfirmedRowButton>
  );
}

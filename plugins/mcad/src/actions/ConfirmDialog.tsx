import {
  Button,
  Dialog,
  DialogBody,
  DialogFooter,
  DialogHeader,
} from '@backstage/ui';
import type { ReactNode } from 'react';
import layout from '../layout/layout.module.css';
import styles from './actions.module.css';

/** Asks before an action. Enter alone never confirms it, except from a field inside. */
export function ConfirmDialog(props: {
  title: string;
  /** The text of the button that goes ahead. */
  verb: string;
  destructive?: boolean;
  children: ReactNode;
  onConfirm(): void;
  onClose(): void;
}) {
  const { title, verb, destructive, onConfirm, onClose } = props;
  return (
    <Dialog isOpen onOpenChange={onClose} width={480}>
      <form
        className={styles.form}
        onSubmit={event => {
          event.preventDefault();
          onClose();
          onConfirm();
        }}
      >
        <DialogHeader>
          <span className={layout.prose}>{title}</span>
        </DialogHeader>
        <DialogBody>
          <div className={layout.stack}>{props.children}</div>
        </DialogBody>
        <DialogFooter>
          <Button variant="secondary" onPress={onClose}>
            Cancel
          </Button>
          <Button type="submit" destructive={destructive}>
            {verb}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

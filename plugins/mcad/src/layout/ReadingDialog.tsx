import { Dialog, DialogBody, DialogHeader } from '@backstage/ui';
import type { ReactNode } from 'react';
import styles from './layout.module.css';

/** A wide dialog for a log or a manifest. */
export function ReadingDialog(props: {
  title: string;
  onClose(): void;
  children: ReactNode;
}) {
  return (
    <Dialog isOpen onOpenChange={props.onClose} width={960}>
      <DialogHeader>
        <span className={styles.prose}>{props.title}</span>
      </DialogHeader>
      <DialogBody className={styles.stack}>{props.children}</DialogBody>
    </Dialog>
  );
}

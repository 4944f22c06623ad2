import { forwardRef, type ReactNode, type UIEventHandler } from 'react';
import styles from './layout.module.css';

interface CodeBlockProps {
  label: string;
  children: ReactNode;
  onScroll?: UIEventHandler<HTMLElement>;
}

/** Preformatted text. It takes the focus, so that the keyboard can scroll it. */
export const CodeBlock = forwardRef<HTMLPreElement, CodeBlockProps>(
  ({ label, ...rest }, ref) => (
    <pre
      ref={ref}
      role="region"
      aria-label={label}
      tabIndex={0}
      className={styles.code}
      {...rest}
    />
  ),
);

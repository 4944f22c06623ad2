import {
  Button,
  Tooltip,
  TooltipTrigger,
  type ButtonProps,
} from '@backstage/ui';
import { useId, useState } from 'react';
import styles from './actions.module.css';

/**
 * A button that says why it cannot be used. It is never `disabled` in the browser's sense:
 * the keyboard could then not reach the reason, and would lose its place after a press.
 */
export function ActionButton({
  whyNot,
  effect,
  onPress,
  ...rest
}: Omit<ButtonProps, 'onPress'> & {
  whyNot?: string;
  /** What a press would do. */
  effect?: string;
  onPress(): void;
}) {
  const explanation = whyNot ?? effect;
  const reasonId = useId();
  const [isExplaining, setExplaining] = useState(false);
  return (
    <>
      <TooltipTrigger
        delay={200}
        isOpen={isExplaining && Boolean(explanation)}
        onOpenChange={setExplaining}
      >
        <Button
          variant="secondary"
          {...rest}
          className={styles.button}
          aria-disabled={whyNot ? true : undefined}
          aria-describedby={explanation && reasonId}
          // A finger cannot hover, so a press shows the reason too.
          onPress={whyNot ? () => setExplaining(true) : onPress}
        />
        <Tooltip placement="bottom">{explanation}</Tooltip>
      </TooltipTrigger>
      <span id={reasonId} hidden>
        {explanation}
      </span>
    </>
  );
}

import { Switch } from '@backstage/ui';
import {
  rolloutContentsPermission,
  type DiffLine,
  type ObjectAddress,
  type RolloutPage,
} from '@mcad/common';
import { useState } from 'react';
import { Choice } from '../layout/Choice';
import { CodeBlock } from '../layout/CodeBlock';
import layout from '../layout/layout.module.css';
import { Loaded } from '../layout/Loaded';
import { Section } from '../layout/Section';
import { asSentence, count } from '../layout/wording';
import { useLive } from '../live/useLive';
import styles from './TemplateChanges.module.css';

const CONTEXT_LINES = 3;
const DEFAULT = 'default';
const DIFF = {
  what: 'the changes',
  permission: rolloutContentsPermission.name,
};
const MARKUP = {
  same: { Tag: 'span', sign: ' ' },
  added: { Tag: 'ins', sign: '+' },
  removed: { Tag: 'del', sign: '-' },
} as const;

/** Puts their number in the place of each run of lines that are far from any change. */
function fold(lines: DiffLine[]): (DiffLine | number)[] {
  const folded: (DiffLine | number)[] = [];
  lines.forEach((line, index) => {
    const isNear = lines
      .slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
      .some(({ change }) => change !== 'same');
    const last = folded.at(-1);
    if (isNear) folded.push(line);
    else if (typeof last === 'number') folded[folded.length - 1] = last + 1;
    else folded.push(1);
  });
  return folded;
}

function Line({ line }: { line: DiffLine | number }) {
  if (typeof line === 'number') {
    return (
      <span className={styles.gap}>… {count(line, 'unchanged line')}</span>
    );
  }
  const { Tag, sign } = MARKUP[line.change];
  return <Tag className={styles.line}>{`${sign} ${line.text}`}</Tag>;
}

interface TemplateChangesProps {
  at: ObjectAddress;
  page: RolloutPage;
}

function Comparison({ at, page }: TemplateChangesProps) {
  const [chosen, setChosen] = useState(DEFAULT);
  const [whole, setWhole] = useState(false);
  const earlier = page.history.slice(0, -1).map(({ number }) => number);
  const from = earlier.find(number => String(number) === chosen);
  const live = useLive(
    'rollouts',
    [at, from, page.rollout.latestRevision],
    api => api.rolloutDiff(at, { from }),
  );
  const options = [
    { id: DEFAULT, label: 'Since the last good one' },
    ...[...earlier].reverse().map(number => ({
      id: String(number),
      label: `Since revision ${number}`,
    })),
  ];
  const diff = live.data?.available ? live.data : undefined;
  return (
    <Section
      title="Template changes"
      note={diff && `From ${diff.from} to ${diff.to}`}
      controls={
        <div className={layout.row}>
          {diff && (
            <Switch
              label="Whole template"
              isSelected={whole}
              onChange={setWhole}
            />
          )}
          {earlier.length > 1 && (
            <Choice
              label="Compare"
              value={String(from ?? DEFAULT)}
              options={options}
              onChange={setChosen}
            />
          )}
        </div>
      }
    >
      <Loaded live={live} subject={DIFF}>
        {answer =>
          answer.available ? (
            <>
              <CodeBlock label="Template diff">
                {(whole ? answer.lines : fold(answer.lines)).map((line, i) => (
                  <Line key={i} line={line} />
                ))}
              </CodeBlock>
              {answer.lines.every(({ change }) => change === 'same') && (
                <p className={layout.quiet}>
                  They differ in nothing that is shown here. Literal environment
                  values are not.
                </p>
              )}
            </>
          ) : (
            <p className={layout.quiet}>
              Nothing to compare. {asSentence(answer.reason)}
            </p>
          )
        }
      </Loaded>
    </Section>
  );
}

/** An earlier revision's template against the one in the spec, or why this user may not see them. */
export function TemplateChanges(props: TemplateChangesProps) {
  const { allowed, reason } = props.page.contents;
  if (allowed) return <Comparison {...props} />;
  return (
    <Section title="Template changes">
      <p className={layout.quiet}>{reason}</p>
    </Section>
  );
}

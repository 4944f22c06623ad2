import { screenOf } from '../terminal/screen';
import { renderLogs } from './renderLogs';

it("keeps a log's lines and tabs, and none of its control sequences", () => {
  const log = {
    pod: 'agent-1',
    container: 'main',
    node: 'node-1',
    state: 'Running',
    text: '\u001b[31mpanic\u001b[0m\r\n\n\tat main.go:7\n',
    terminationMessage: 'out\nof memory',
  };

  expect(renderLogs({ revision: 2, logs: [log] }, screenOf({}))).toEqual([
    '==> agent-1/main on node-1, revision 2: Running',
    'panic',
    '',
    '\tat main.go:7',
    'Its termination message: out of memory',
  ]);
});

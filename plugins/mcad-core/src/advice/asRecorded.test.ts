import { v1beta2 } from '../__fixtures__/queueObjects';
import {
  runtimeJob,
  trainingRuntime,
  trainJob,
} from '../__fixtures__/workloads';
import { readWrapper } from '../appwrapper/model';
import { asRecorded } from './asRecorded';

it("gives a candidate the priority of its runtime's pods", () => {
  const node = runtimeJob('node', 'trainer');
  node.template.spec.template.spec.priorityClassName = 'high';
  const related = { ClusterTrainingRuntime: [trainingRuntime([node])] };
  const summary = { settings: { priorityClasses: { high: 1000 } } };

  const candidate = asRecorded(v1beta2('w', [trainJob()]), related, summary);

  expect(readWrapper(candidate).priority).toBe(1000);
});

// Until Jest has timed the test files, it starts the largest first. These are small and slow,
// and would leave a core idle at the end of a run in a fresh checkout.
const Sequencer = require('@jest/test-sequencer').default;

const SLOW =
  /(demo|walks|seededRuns|scale|resilience|packages|helm|hub|lint\/lint|portal\/\w+|[pP]ropert(y|ies))\.test\.ts$/;

module.exports = class extends Sequencer {
  async sort(tests) {
    const isSlow = ({ path }) => Number(SLOW.test(path));
    return (await super.sort(tests)).sort((a, b) => isSlow(b) - isSlow(a));
  }
};

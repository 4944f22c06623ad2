// A dynamic import of a CommonJS package has no named exports once it is bundled. Of this, it has.
export { Config, settings } from '@oclif/core';

export * from './items';
export * from './kinds';
export * from './paths';
export * from './podSets';
export * from './wrapper';

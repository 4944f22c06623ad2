export * from './nodeRoom';
export * from './Nodes';
export * from './Room';
export * from './Vacancy';

export * from './figures';
export { forecastInSteps, forecastQueue, type Forecast } from './forecast';
export * from './objects';
export { withForecast } from './publish';
export * from './replay';
export { expiryOf, sceneOf, type Scene } from './scene';
export type { Director, VirtualCluster } from './VirtualCluster';

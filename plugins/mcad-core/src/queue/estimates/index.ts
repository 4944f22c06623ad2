export {
  type Estimate,
  type EstimateBasis,
  type ForecastSummary,
  type WhyUnknown,
} from './api';
export { forecastInSteps, forecastQueue, type Forecast } from './forecast';
export { withForecast } from './publish';
export { expiryOf, isSameScene, sceneOf, type Scene } from './scene';
export * from './view';
export * from './reservationView';
export * from './timeline';

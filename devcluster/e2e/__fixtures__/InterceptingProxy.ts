export { FaultProxy as InterceptingProxy } from '../../src';

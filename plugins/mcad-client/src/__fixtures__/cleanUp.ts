export * from '@mcad/kube/src/__fixtures__/cleanUp';

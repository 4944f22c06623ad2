import { mockServices } from '@backstage/backend-test-utils';
import { configuredClusters } from './configuredClusters';

const read = (...clusters: object[]) =>
  configuredClusters(
    mockServices.rootConfig({
      data: {
        mcad: { clusters: clusters.map(each => ({ name: 'a', ...each })) },
      },
    }),
  );
const url = 'https://127.0.0.1:6443';

describe('mcad.clusters', () => {
  it.each([
    [{}, 'exactly one of kubeconfig, url and inCluster'],
    [{ kubeconfig: 'k', inCluster: true }, 'exactly one of kubeconfig'],
    [{ inCluster: true, context: 'c' }, 'context needs kubeconfig'],
    [{ kubeconfig: 'k', token: 't' }, 'token needs url'],
    [{ url: 'http://127.0.0.1', token: 't' }, 'https://'],
    [{ url }, 'exactly one of token and tokenFile'],
    [{ url, token: 't', caFile: 'c', skipTLSVerify: true }, 'at most one of'],
  ])('refuses %j', (entry, words) => {
    expect(() => read(entry)).toThrow(words);
  });

  it('refuses a name that comes twice', () => {
    expect(() => read({ inCluster: true }, { inCluster: true })).toThrow(
      'mcad.clusters[1] (a): an earlier entry',
    );
  });

  it('says when an authority is no certificate', async () => {
    await expect(
      read({ url, token: 't', caData: 'junk' })[0].connect(),
    ).rejects.toThrow('caData holds no PEM certificate');
  });
});

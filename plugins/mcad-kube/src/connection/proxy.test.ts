import { proxyFromEnvironment } from './proxy';

const PROXY = 'http://127.0.0.1:3128';

describe('proxyFromEnvironment', () => {
  it.each([
    ['https://api.k8s.test', '', true],
    ['https://api.k8s.test', '*', false],
    ['https://api.k8s.test', 'other.test, K8S.test', false],
    ['https://api.k8s.test', '8s.test', true],
    ['https://api.k8s.test', '.k8s.test', false],
    ['https://api.k8s.test', '*.k8s.test', false],
    ['https://k8s.test', '.k8s.test', true],
    ['https://k8s.test', 'k8s.test:443', false],
    ['https://k8s.test:6443', 'k8s.test:443', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '192.0.2.8/29,2.7,192.0.2.7/99,192.0.2.7/', true],
    ['https://192.0.2.7:6443', '192.0.2.7:6443', false],
    ['https://[2001:db8::1]', '2001:db8::/32', false],
    ['https://[2001:db8::1]', '2001:db8::1', false],
    ['https://[2001:db8::1]:6443', '[2001:db8::1]:6443', false],
    ['https://localhost', '', false],
    ['https://127.0.0.2', '', false],
    ['https://[::1]', '', false],
  ])('%s with NO_PROXY=%s is proxied: %s', (server, NO_PROXY, proxied) => {
    expect(proxyFromEnvironment(server, { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(
      proxied ? PROXY : undefined,
    );
  });

  it("reads the variable of the server's scheme, in either case", () => {
    const env = { https_proxy: '127.0.0.1:3128' };
    expect(proxyFromEnvironment('https://k8s.test', env)).toBe(PROXY);
    expect(proxyFromEnvironment('http://k8s.test', env)).toBeUndefined();
    expect(proxyFromEnvironment('http://k8s.test', { HTTP_PROXY: PROXY })).toBe(
      PROXY,
    );
  });

  it('names a variable that it cannot use', () => {
    expect(() =>
      proxyFromEnvironment('https://k8s.test', { HTTPS_PROXY: 'ftp://[::1]' }),
    ).toThrow('HTTPS_PROXY is not');
  });
});

import { DispatchWindow } from './DispatchWindow';

const jobs = count =>
  Array.from({ length: count }, (_, i) => ({ uid: `${i}` }));

function fullWindow() {
  const written = new Set();
  const window = new DispatchWindow(uid => !written.has(uid));
  window.note(jobs(window.allowance(0)), 0);
  const write = count => jobs(count).forEach(({ uid }) => written.add(uid));
  return { window, write };
}

it('allows no more until half of the admissions are written', () => {
  const { window, write } = fullWindow();

  write(15);
  expect(window.allowance(1)).toBe(0);
  write(16);
  expect(window.allowance(2)).toBe(16);
});

it('is not kept shut by writes that never succeed', () => {
  const { window } = fullWindow();

  expect(window.allowance(999)).toBe(0);
  expect(window.allowance(1000)).toBe(32);
});

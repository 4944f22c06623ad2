// What scripts/screenshots runs, from the root of the checkout.
import type { Browser, Page } from 'playwright-core';
import { showProgress } from '../../cli/terminal';
import { startDevCluster } from '../../cluster/startDevCluster';
import { policyIsInForce, startController } from '../../mcad/startController';
import { launchChromium, signInAsGuest } from '../browser';
import { startPortal } from '../startPortal';
import { NODES, setScene } from './scene';

const WIDTH = 1440;

/** Each picture's path in the portal, and texts that show that all of it has loaded. */
const PICTURES: Record<string, { path: string; texts: string[] }> = {
  overview: {
    path: '/mcad',
    texts: ['tokenize-corpus', '84 of 96', 'borrows 12'],
  },
  wrapper: {
    path: '/mcad/wrappers/demo/research/finetune-support',
    texts: ['What would let it start'],
  },
  rollout: {
    path: '/mcad/rollouts/demo/monitoring/node-agent',
    texts: ['failing', 'memory: 192Mi'],
  },
  entity: {
    path: '/catalog/default/component/language-model/mcad',
    texts: ['pretrain-13b'],
  },
};

// A server's system-ui is often a fallback that no desktop shows.
const FONT = `:root, [data-theme-mode] {
  --bui-font-regular: Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif;
}`;

async function photograph(page: Page, scheme: string): Promise<void> {
  for (const [name, { path, texts }] of Object.entries(PICTURES)) {
    await page.setViewportSize({ width: WIDTH, height: 600 });
    await page.goto(path);
    await page.addStyleTag({ content: FONT });
    for (const text of texts) await page.getByText(text).first().waitFor();
    // The sidebar is as high as the window, so the window has to fit the page.
    const height = await page.evaluate(
      () => document.documentElement.scrollHeight,
    );
    await page.setViewportSize({ width: WIDTH, height });
    const file = `docs/images/${name}-${scheme}.png`;
    await page.screenshot({ path: file, animations: 'disabled' });
    showProgress(`Wrote ${file}`);
  }
}

async function main(browser: Browser): Promise<void> {
  const cluster = await startDevCluster({
    manifests: ['controller/deploy/install.yaml'],
    nodes: NODES,
    onProgress: showProgress,
  });
  try {
    await startController(cluster);
    await policyIsInForce(cluster);
    showProgress('Starting the portal');
    const { url } = await startPortal(cluster);
    showProgress('Submitting the work');
    await setScene(cluster);
    for (const colorScheme of ['light', 'dark'] as const) {
      const page = await signInAsGuest(browser, url, { colorScheme });
      await photograph(page, colorScheme);
      await page.close();
    }
  } finally {
    await cluster.stop();
  }
}

launchChromium()
  .then(browser => main(browser).finally(() => browser.close()))
  .catch(error => {
    console.error(error);
    process.exitCode = 1;
  });

import { page } from './markdown.mjs';

export const reasonsPage = () =>
  page('Reasons and conditions', 'the guide in `plugins/mcad-core`');

import '@backstage/ui/css/styles.css';
import { createApp } from '@backstage/frontend-defaults';
import { createRoot } from 'react-dom/client';
import { sidebarModule } from './sidebarModule';

// With `app.packages: all`, the plugins are those in package.json, mcad's among them.
const app = createApp({ features: [sidebarModule] });

createRoot(document.getElementById('root')!).render(app.createRoot());

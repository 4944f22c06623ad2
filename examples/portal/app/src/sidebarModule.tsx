import {
  Sidebar,
  SidebarDivider,
  SidebarItem,
  SidebarSpace,
  SidebarSpacer,
} from '@backstage/core-components';
import { createFrontendModule } from '@backstage/frontend-plugin-api';
import { NavContentBlueprint } from '@backstage/plugin-app-react';
import { NotificationsSidebarItem } from '@backstage/plugin-notifications';

const sidebar = NavContentBlueprint.make({
  params: {
    component: ({ navItems }) => {
      const items = navItems.withComponent(({ href, icon, title }) => (
        <SidebarItem to={href} icon={() => icon} text={title} />
      ));
      return (
        <Sidebar>
          <SidebarSpacer />
          {items.take('page:catalog')}
          {items.take('page:mcad')}
          <SidebarSpace />
          <SidebarDivider />
          <NotificationsSidebarItem />
          {items.take('page:user-settings')}
        </Sidebar>
      );
    },
  },
});

/** A sidebar that also counts unread notifications, which the default one does not. */
export const sidebarModule = createFrontendModule({
  pluginId: 'app',
  extensions: [sidebar],
});

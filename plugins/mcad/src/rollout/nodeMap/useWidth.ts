import { useLayoutEffect, useRef, useState } from 'react';

/** For where there is no layout to measure, as in an app's unit tests. */
const ASSUMED_WIDTH = 960;

/** A ref for an element, and that element's width as it changes. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element || typeof ResizeObserver === 'undefined') return undefined;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width || ASSUMED_WIDTH] as const;
}

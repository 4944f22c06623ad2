// Stands in for style sheets and images, which jest and jsdom cannot read.
export default {};

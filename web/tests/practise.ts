/** The logic of the page Practise, for tests that run it in Node. */

export * from "../src/pages/practise/adapting";
export { csv } from "../src/pages/practise/csv";
export { csvOf, resultsOf, trialsOf } from "../src/pages/practise/experiment";
export * from "../src/pages/practise/labels";
export * from "../src/pages/practise/noise";
export * from "../src/pages/practise/questions";
export * from "../src/pages/practise/random";
export * from "../src/pages/practise/rounds";

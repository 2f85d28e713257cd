// The types of three.js, for the type checker only.
export * from "three";
export { MapControls } from "three/examples/jsm/controls/OrbitControls";

import { build, buildTypes, hasCompiler, install } from './set-up.js';

// npm prepares a git dependency of a global install without its development dependencies.
if (!hasCompiler()) install();
build();
buildTypes();

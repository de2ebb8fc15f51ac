// Every core already runs a test file, and a session's threads would spin while they wait for each other.

import { host } from '../src/engine/host.ts';

host.defaultThreads = () => 1;

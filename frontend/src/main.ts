import { mount } from 'svelte';
import { watchForDrops } from './screens/import/drop';
import App from './shell/App.svelte';
import { dropRepeatedPresses } from './ui/presses';
import './ui/tokens.css';
import './ui/base.css';
import './ui/table.css';

// The console speaks English. Saying so also matters: under LANG=C.UTF-8 WebKit gives the
// language as "C", on which uPlot throws as it loads.
Object.defineProperty(navigator, 'language', { value: 'en-US' });

dropRepeatedPresses(window);
watchForDrops();
mount(App, { target: document.body });

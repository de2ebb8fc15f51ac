export const reportStyle = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif;
  --paper: #fff; --ink: #1c2127; --faint: #5b6470; --rule: #dfe3e8; --wash: #eef5fa;
  --validation: #0068a5; --training: #bf5300 }
@media (prefers-color-scheme: dark) { :root {
  --paper: #15181c; --ink: #e6e9ed; --faint: #9aa4b0; --rule: #30363e; --wash: #1c2833;
  --validation: #62b5ec; --training: #f0a060 } }
body { max-width: 62rem; margin: 2.5rem auto; padding: 0 1rem; background: var(--paper); color: var(--ink) }
h2 { margin: 2.5rem 0 0; font-size: 1.25rem }
h2 + p { margin-top: .25rem; color: var(--faint) }
.verdict { padding: .8rem 1rem; border-radius: .5rem; background: var(--wash); white-space: pre-line }
.stage { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 1rem 2rem;
  align-items: start }
figure { margin: 0 }
figcaption span { margin-left: .75rem; font-size: .875rem; white-space: nowrap }
figcaption span::before { content: '● ' }
.validation { color: var(--validation) } .training { color: var(--training) }
svg text { fill: var(--faint); font-size: 11px }
svg text:not([text-anchor]) { text-anchor: middle }
polyline { fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round }
circle { fill: currentColor }
.grid { stroke: var(--rule) }
.best { stroke: var(--faint); stroke-dasharray: 3 3 }
table { width: 100%; border-collapse: collapse; font-size: .875rem }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
.scores { max-height: 17rem; overflow: auto }
.scores:nth-child(3) { grid-column: 1 / -1 }
.scores :is(th, td) { text-align: right; font-variant-numeric: tabular-nums }
.scores th { position: sticky; top: 0; background: var(--paper) }
.kept td { position: sticky; bottom: 0; background: var(--wash); font-weight: 600; white-space: nowrap }
.samples p:empty::before { content: 'Nothing'; color: var(--faint) }
.samples { table-layout: fixed; overflow-wrap: anywhere }
.samples p { margin: 0 0 .3rem; unicode-bidi: plaintext }
.aside, dt { color: var(--faint) }
dl { columns: 14rem; column-gap: 2.5rem; font-size: .875rem }
dl div { display: flex; justify-content: space-between; break-inside: avoid }
`;

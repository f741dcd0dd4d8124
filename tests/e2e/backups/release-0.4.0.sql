-- The rows that Hangar 0.4.0 wrote for a project with memory, from `pg_dump --data-only --inserts`.
CREATE TABLE refinery_schema_history (
    version integer PRIMARY KEY, name varchar(255), applied_on varchar(255), checksum varchar(255));
TRUNCATE audit_chain, enrichment, notifier;
INSERT INTO public.projects OVERRIDING SYSTEM VALUE VALUES (1, 'kestrel', '2026-12-31 01:16:06.001838+00', NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.machines OVERRIDING SYSTEM VALUE VALUES (1, 'desk', 'other', NULL, '2026-12-31 01:16:05.994567+00', '2026-12-31 01:16:05.997607+00', NULL);
INSERT INTO public.audit_chain VALUES (true, 'b08dbd408d21');
INSERT INTO public.audit_log VALUES (1, 1, '2026-12-31 01:16:06.1146+00', 'owner (token 1)', 'note.write', 'n-q2f0gqbkea', '{"fingerprint":"bba8146e78dedabb1d80514ea9f35e741098d49b9351f132b0155669cc571e94","revision":1,"state":"approved"}', '0000000000000000000000000000000000000000000000000000000000000000', '479112f15e1d203438d3e938437122f6d2bbc8707147e6668a3a88942788551f');
INSERT INTO public.audit_log VALUES (2, 1, '2026-12-31 01:16:06.152098+00', 'owner (token 1)', 'note.write', 'n-2tfnkh1efw', '{"fingerprint":"1aee753cd818b08377bae5a7a311fc7a356dcec22b657dcbce0cfb1d40aff066","revision":1,"state":"approved"}', '479112f15e1d203438d3e938437122f6d2bbc8707147e6668a3a88942788551f', 'f47ab81255d077c7153486e524557c700e07ca3392adb2072c289f0343e5e993');
INSERT INTO public.audit_log VALUES (3, 1, '2026-12-31 01:16:06.196624+00', 'owner (token 1)', 'decision.write', 'd-3bf64v92rb', '{"fingerprint":"7667d402ae1f5d74654e4764163be2d8a97edccd28b3d122ce4994e24b13d0ca","revision":1,"state":"active"}', 'f47ab81255d077c7153486e524557c700e07ca3392adb2072c289f0343e5e993', 'd030660c19514b208ec5712b060b9bf1193241afbe2b765e5ef8691001c17c53');
INSERT INTO public.checkouts OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, '/code/kestrel', 'kestrel', NULL, NULL, '', false, 10, 'high', '{"git": null, "icon": null, "name": "kestrel", "path": "/code/kestrel", "files": null, "links": [], "risks": [{"kind": "no_repository", "count": null, "level": "high", "remedy": {"steps": ["git init", "git add . '':^*.env'' '':^*.env.*'' '':^*.pem'' '':^*.key'' '':^*node_modules/*'' '':^*venv/*''", "git commit --allow-empty -m \"First commit\""], "command": "cd ''/code/kestrel'' && git init && git add . '':^*.env'' '':^*.env.*'' '':^*.pem'' '':^*.key'' '':^*node_modules/*'' '':^*venv/*'' && git commit --allow-empty -m \"First commit\""}}], "backup": "unbacked", "health": {"grade": null, "score": null, "signals": []}, "origin": {"kind": "no_signals", "evidence": [], "started_by": null}, "upkeep": null, "runbook": {"commands": [], "runtimes": [], "environments": []}, "summary": null, "targets": [], "problems": [], "languages": [], "manifests": [], "categories": ["other"], "provenance": {"licence_holders": [], "tutorial_wording": null}, "description": null, "git_skipped": false, "modified_at": null, "dependencies": [], "technologies": [], "manifest_name": null, "description_file": null}', 1, '\x7a5e11d7a57a43e9b82b7e50862a291bfdae393137abad74dab6b38c09a0444a', '\x4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945', '{"name": "kestrel", "folder": "kestrel", "account": null, "authors": [], "commits": null, "provenance": {"licence_holders": [], "tutorial_wording": null}, "first_commit": null, "has_no_remote": false, "configured_email": null, "may_have_history": false}', '\x799c55d702efedb7750db18b36386fc3a3f4be7dddcfb649adeb41a3ed0da228', '{folder:kestrel}', false, false, '2026-12-31 01:16:06.001838+00', '2026-12-31 01:16:05.997607+00', NULL, NULL, 0);
INSERT INTO public.decisions OVERRIDING SYSTEM VALUE VALUES ('d-3bf64v92rb', 1, 1, 'active', '{"goal": null, "context": null, "outcome": null, "decision": "Prices are in cents", "rationale": "Floats drift", "conditions": null, "exceptions": null, "constraints": null, "alternatives": null}', '''are'':2 ''cents'':4 ''drift'':7 ''floats'':6 ''in'':3 ''prices'':1', 'd-3bf64v92rb', 1, false, NULL, 'owner_instruction', 'owner (token 1)', NULL, '2026-12-31 01:16:06.193864+00', '2026-12-31 01:16:06.193864+00');
INSERT INTO public.decision_revisions VALUES ('d-3bf64v92rb', 1, 'active', 'owner (token 1)', '2026-12-31 01:16:06.193864+00');
INSERT INTO public.enrichment VALUES (true, 1, 0, 1, '2026-12-31 01:16:03.581256+00', '2026-12-31 13:16:03.546186+00', 1, NULL, NULL, '{}', '', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
INSERT INTO public.listings VALUES (1, 1, 'kestrel', 'kestrel', 'kestrel', '{el,estrel,kestrel,l,rel,strel,trel}', DEFAULT, 'kestrel
kestrel
kestrel', NULL, 'no_git', 'unbacked', true, 9223372036854775807, 10, 9223372036854775807, NULL, NULL, '{}', '{}', '{}', '{}', '{desk}', '{}', '{other}', 'no_signals', 0, 0, false, '{"icon": null, "path": "/code/kestrel", "risk": {"kind": "no_repository", "count": null, "level": "high", "machine": "desk"}, "copies": 0, "summary": null, "activity": null, "problems": 0, "checkouts": 1, "description": null, "technologies": []}', false, false, '{"major": 0, "checked": 0, "serious": 0, "outdated": 0, "versions": 0, "advisories": 0, "comparable": 0}', '\x4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945', '\x');
INSERT INTO public.memory_generations VALUES (0, 1);
INSERT INTO public.memory_generations VALUES (1, 2);
INSERT INTO public.notes OVERRIDING SYSTEM VALUE VALUES ('n-q2f0gqbkea', 1, 1, 'approved', 'Seed with scripts/seed.sh', 1, false, 'db/**', NULL, 'owner_instruction', NULL, 'owner (token 1)', NULL, '2026-12-31 01:16:06.112517+00', '2026-12-31 01:16:06.112517+00');
INSERT INTO public.notes OVERRIDING SYSTEM VALUE VALUES ('n-2tfnkh1efw', 2, 1, 'approved', 'Commits are small', NULL, true, NULL, NULL, 'owner_instruction', NULL, 'owner (token 1)', NULL, '2026-12-31 01:16:06.150543+00', '2026-12-31 01:16:06.150543+00');
INSERT INTO public.note_revisions VALUES ('n-q2f0gqbkea', 1, 'approved', false, 'db/**', NULL, 'owner_instruction', 'owner (token 1)', NULL, 1, '2026-12-31 01:16:06.112517+00');
INSERT INTO public.note_revisions VALUES ('n-2tfnkh1efw', 1, 'approved', true, NULL, NULL, 'owner_instruction', 'owner (token 1)', NULL, 2, '2026-12-31 01:16:06.150543+00');
INSERT INTO public.notifier VALUES (true, '2026-12-31 01:16:03.317835+00', '2026-12-31 01:16:03.317835+00');
INSERT INTO public.refinery_schema_history VALUES (1, 'catalog', '2026-12-31T01:16:03.006990032Z', '8115397727027481601');
INSERT INTO public.refinery_schema_history VALUES (2, 'workers_and_jobs', '2026-12-31T01:16:03.107386853Z', '12801836007442816581');
INSERT INTO public.refinery_schema_history VALUES (3, 'curation', '2026-12-31T01:16:03.131263983Z', '17065066155672051117');
INSERT INTO public.refinery_schema_history VALUES (4, 'inquiries', '2026-12-31T01:16:03.159102905Z', '11847521125662580138');
INSERT INTO public.refinery_schema_history VALUES (5, 'enrichment', '2026-12-31T01:16:03.22596075Z', '15706839378019698560');
INSERT INTO public.refinery_schema_history VALUES (6, 'notifications', '2026-12-31T01:16:03.317691064Z', '2650767189101096598');
INSERT INTO public.refinery_schema_history VALUES (7, 'memory', '2026-12-31T01:16:03.388896786Z', '5532142891402342760');
INSERT INTO public.refinery_schema_history VALUES (8, 'instructions', '2026-12-31T01:16:03.484128978Z', '2747076251265329315');
INSERT INTO public.refinery_schema_history VALUES (9, 'delivery', '2026-12-31T01:16:03.485426822Z', '8784499788779900074');
INSERT INTO public.snapshots OVERRIDING SYSTEM VALUE VALUES (1, 1, '2026-12-31 01:16:05.997607+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.tasks OVERRIDING SYSTEM VALUE VALUES ('t-3e4cvw908j', 1, 1, 1, 'open', 'Round the totals', NULL, NULL, NULL, NULL, NULL, '2026-12-31 01:16:06.234991+00', '2026-12-31 01:16:06.234991+00');
INSERT INTO public.tokens OVERRIDING SYSTEM VALUE VALUES (1, 'owner', 'operator', '\x963dd1dcee003424d363069b393a6e94be14c03c6aa4c6035f600957bcea111a', NULL, '2026-12-31 01:16:05.947794+00', '2026-12-31 01:16:05.984157+00', NULL, NULL, NULL, NULL, NULL, NULL);
SELECT pg_catalog.setval('public.catalog_revision', 7, true);
SELECT pg_catalog.setval('public.checkouts_id_seq', 1, true);
SELECT pg_catalog.setval('public.decisions_serial_seq', 1, true);
SELECT pg_catalog.setval('public.machines_id_seq', 1, true);
SELECT pg_catalog.setval('public.machines_revision', 7, true);
SELECT pg_catalog.setval('public.notes_serial_seq', 2, true);
SELECT pg_catalog.setval('public.projects_id_seq', 1, true);
SELECT pg_catalog.setval('public.snapshots_id_seq', 1, true);
SELECT pg_catalog.setval('public.tasks_serial_seq', 1, true);
SELECT pg_catalog.setval('public.tokens_id_seq', 1, true);

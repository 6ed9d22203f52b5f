-- A store that 0.1.0 wrote on a real cluster, with one job running and one not yet submitted. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE facts (
  job INTEGER NOT NULL, revision INTEGER NOT NULL, fact TEXT NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (job, revision)
) STRICT, WITHOUT ROWID;
INSERT INTO "facts" VALUES(1,1,'{"kind":"authorize","at":1764508416205,"submission":1,"triggerKey":"first","findAt":1764508416196}',2159838662);
INSERT INTO "facts" VALUES(1,2,'{"kind":"attempt","at":1764508416205,"submission":1,"attempt":1}',1976245356);
INSERT INTO "facts" VALUES(1,3,'{"kind":"reply","at":1764508416216,"to":"start","submission":1,"attempt":1,"answer":{"result":"done","ref":"1/1.1@1764508416"}}',2949271483);
INSERT INTO "facts" VALUES(1,4,'{"kind":"observe","at":1764508416226,"object":{"ref":"1/1.1@1764508416","submission":1,"attempt":1,"state":"gated","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":[],"unproven":false},"findAt":1764508416219}',140528301);
INSERT INTO "facts" VALUES(1,5,'{"kind":"canonical","at":1764508416226,"submission":1,"attempt":1,"ref":"1/1.1@1764508416"}',117192768);
INSERT INTO "facts" VALUES(1,6,'{"kind":"opening","at":1764508416226,"submission":1,"ref":"1/1.1@1764508416"}',930127669);
INSERT INTO "facts" VALUES(1,7,'{"kind":"observe","at":1764508416248,"object":{"ref":"1/1.1@1764508416","submission":1,"attempt":1,"state":"queued","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":[],"unproven":false},"findAt":1764508416242}',1129671402);
INSERT INTO "facts" VALUES(1,8,'{"kind":"observe","at":1764508418834,"object":{"ref":"1/1.1@1764508416","submission":1,"attempt":1,"state":"running","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":["n1"],"unproven":false},"findAt":1764508418811}',3433982564);
CREATE TABLE jobs (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, header TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO "jobs" VALUES(1,'running','{"id":"running","name":"","work":{"script":"#!/bin/sh\n#PBS -l walltime=1\ncd; until [ -e go ]; do sleep 0.3; done\necho $DISPATCH_JOB $DISPATCH_SUBMISSION $OWN >> runs\n","directory":"/tmp","options":["--output=/dev/null","--hold"],"environment":{"OWN":"own"}},"supersedes":"","plan":{"rules":[{"on":["failed"],"do":"resubmit","times":1,"after":0,"for":3600000}],"identityWeakened":""},"checkpoint":"private","nodeLossWindow":300000,"unresolvedAge":600000,"cleanupDeadline":1800000,"callBound":330000,"submittedAt":1764508416018}',305108229);
INSERT INTO "jobs" VALUES(2,'waiting','{"id":"waiting","name":"","work":{"script":"#!/bin/sh\n#PBS -l walltime=1\ncd; until [ -e go ]; do sleep 0.3; done\necho $DISPATCH_JOB $DISPATCH_SUBMISSION $OWN >> runs\n","directory":"/tmp","options":["--output=/dev/null","--hold"],"environment":{"OWN":"own"}},"supersedes":"","plan":{"rules":[{"on":["failed"],"do":"resubmit","times":1,"after":0,"for":3600000}],"identityWeakened":""},"checkpoint":"private","nodeLossWindow":300000,"unresolvedAge":600000,"cleanupDeadline":1800000,"callBound":330000,"submittedAt":1764508416018}',1294057944);
CREATE TABLE states (
  job INTEGER PRIMARY KEY, state TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO "states" VALUES(1,'{"revision":8,"labels":{},"ownership":{"epoch":1,"expires":0}}',3384588397);
INSERT INTO "states" VALUES(2,'{"revision":0,"labels":{},"ownership":{"epoch":0,"expires":0}}',4150693456);
CREATE TABLE store (id TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;
INSERT INTO "store" VALUES('c0c32e7d-0463-4b5a-9c56-459781cb4f8e',3632408856);
COMMIT;
PRAGMA application_id = 1146310740;
PRAGMA user_version = 1;

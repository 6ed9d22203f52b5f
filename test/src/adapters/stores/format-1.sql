-- A store of format 1. Every later release must open it as it stands, so never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE store (id TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;
INSERT INTO store VALUES('6f1c2a9e-3b7d-4e58-9a10-5d2c8e7f4b63',3005760978);
CREATE TABLE jobs (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, header TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO jobs VALUES(1,'finished','{"id":"finished","name":"a sample","work":{"script":"#!/bin/sh\n# it''s \"naïve\" 日本 🚀 \\ $1 %s ;--\r\n\t\u0000\ud800\n","nested":[1.5,null,true,{}]},"supersedes":"","plan":{"rules":[{"on":["node-loss"],"do":"resubmit","times":1,"after":0,"for":3600000}],"identityWeakened":""},"checkpoint":"shared","nodeLossWindow":300000,"unresolvedAge":600000,"cleanupDeadline":1800000,"callBound":60000,"submittedAt":1767225600000}',1629417450);
INSERT INTO jobs VALUES(2,'begun','{"id":"begun","name":"a sample","work":{"script":"#!/bin/sh\n# it''s \"naïve\" 日本 🚀 \\ $1 %s ;--\r\n\t\u0000\ud800\n","nested":[1.5,null,true,{}]},"supersedes":"","plan":{"rules":[{"on":["node-loss"],"do":"resubmit","times":1,"after":0,"for":3600000}],"identityWeakened":""},"checkpoint":"shared","nodeLossWindow":300000,"unresolvedAge":600000,"cleanupDeadline":1800000,"callBound":60000,"submittedAt":1767225600000}',1689331310);
CREATE TABLE states (
  job INTEGER PRIMARY KEY, state TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO states VALUES(1,'{"revision":37,"labels":{"settled":"true","state":"failed"},"ownership":{"epoch":0,"expires":0}}',2113782163);
INSERT INTO states VALUES(2,'{"revision":2,"labels":{},"ownership":{"holder":"supervisor","epoch":1,"expires":1767225660000}}',2385811541);
CREATE TABLE facts (
  job INTEGER NOT NULL, revision INTEGER NOT NULL, fact TEXT NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (job, revision)
) STRICT, WITHOUT ROWID;
INSERT INTO facts VALUES(1,1,'{"kind":"authorize","at":1767225600000,"findAt":1767225600000,"submission":1,"triggerKey":"first"}',209815088);
INSERT INTO facts VALUES(1,2,'{"kind":"attempt","at":1767225600000,"submission":1,"attempt":1}',1102208390);
INSERT INTO facts VALUES(1,3,'{"kind":"abandon","at":1767226260000,"by":"operator","operation":"operation-11","submission":1}',3119696591);
INSERT INTO facts VALUES(1,4,'{"kind":"authorize","at":1767226260000,"findAt":1767226260000,"submission":2,"triggerKey":"abandon 1"}',2160163918);
INSERT INTO facts VALUES(1,5,'{"kind":"attempt","at":1767226260000,"submission":2,"attempt":1}',1177359648);
INSERT INTO facts VALUES(1,6,'{"kind":"reply","at":1767226260000,"to":"start","submission":2,"attempt":1,"answer":{"result":"done","ref":"2"}}',2273982992);
INSERT INTO facts VALUES(1,7,'{"kind":"observe","at":1767226320000,"findAt":1767226320000,"object":{"ref":"2","submission":2,"attempt":1,"state":"gated","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":[],"unproven":false}}',2720522490);
INSERT INTO facts VALUES(1,8,'{"kind":"observe","at":1767226320000,"findAt":1767226320000,"object":{"ref":"1","submission":1,"attempt":1,"state":"gated","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":[],"unproven":false}}',1952844272);
INSERT INTO facts VALUES(1,9,'{"kind":"retire","at":1767226320000,"ref":"1"}',3094126801);
INSERT INTO facts VALUES(1,10,'{"kind":"canonical","at":1767226380000,"submission":2,"attempt":1,"ref":"2"}',3291526484);
INSERT INTO facts VALUES(1,11,'{"kind":"opening","at":1767226380000,"submission":2,"ref":"2"}',1463461063);
INSERT INTO facts VALUES(1,12,'{"kind":"observe","at":1767226440000,"findAt":1767226440000,"object":{"ref":"2","submission":2,"attempt":1,"state":"running","adminHold":false,"restarts":0,"requeueBit":false,"foreign":false,"nodes":["n1"],"unproven":false}}',2318870844);
INSERT INTO facts VALUES(1,13,'{"kind":"hold-placed","at":1767226500000,"by":"operator","operation":"operation-15","hold":{"kind":"backend","by":"operator","since":1767226500000,"until":1767230100000,"reason":"it''s \"naïve\" 日本 🚀 \\ $1 %s ;--\r\n\t\u0000\ud800","instance":1}}',865608917);
INSERT INTO facts VALUES(1,14,'{"kind":"hold-call","at":1767226500000,"findAt":1767226500000,"call":1,"ref":"2","deadline":1767226530000,"expires":1767226590000,"op":"hold","instance":1}',2919489702);
INSERT INTO facts VALUES(1,15,'{"kind":"hold-refused","at":1767226500000,"call":1,"instance":1,"reason":"the object is running"}',2273747438);
INSERT INTO facts VALUES(1,16,'{"kind":"escalate","at":1767226500000,"escalation":{"kind":"hold-refused","subject":"1","detail":"the object is running"}}',1618280718);
INSERT INTO facts VALUES(1,17,'{"kind":"delivered","at":1767226500000,"escalation":{"kind":"hold-refused","subject":"1","detail":"the object is running"}}',4120539122);
INSERT INTO facts VALUES(1,18,'{"kind":"hold-placed","at":1767226560000,"by":"operator","operation":"operation-16","hold":{"kind":"backend","by":"operator","since":1767226560000,"until":1767230160000,"reason":"it''s \"naïve\" 日本 🚀 \\ $1 %s ;--\r\n\t\u0000\ud800","instance":2}}',4215281659);
INSERT INTO facts VALUES(1,19,'{"kind":"hold-released","at":1767226620000,"by":"operator","operation":"operation-17","instance":2}',2304707063);
INSERT INTO facts VALUES(1,20,'{"kind":"requeue-intent","at":1767226680000,"by":"operator","operation":"operation-18","ref":"2","force":true}',952967166);
INSERT INTO facts VALUES(1,21,'{"kind":"requeue-call","at":1767226680000,"findAt":1767226680000,"call":2,"ref":"2","deadline":1767226710000,"expires":1767226770000}',1990333175);
INSERT INTO facts VALUES(1,22,'{"kind":"observe","at":1767226800000,"findAt":1767226800000,"object":{"ref":"2","submission":2,"attempt":1,"state":"running","adminHold":false,"restarts":1,"requeueBit":true,"foreign":false,"nodes":["n1"],"unproven":false}}',4011547823);
INSERT INTO facts VALUES(1,23,'{"kind":"restore-call","at":1767226800000,"findAt":1767226800000,"call":3,"ref":"2","deadline":1767226830000,"expires":1767226890000}',1084653423);
INSERT INTO facts VALUES(1,24,'{"kind":"reply","at":1767226800000,"to":"call","call":3,"result":"done"}',2002185222);
INSERT INTO facts VALUES(1,25,'{"kind":"observe","at":1767227400000,"findAt":1767227400000,"object":{"ref":"2","submission":2,"attempt":1,"state":"ended","cause":"node-loss","adminHold":false,"restarts":1,"requeueBit":false,"foreign":false,"nodes":["n1"],"unproven":true}}',3913773407);
INSERT INTO facts VALUES(1,26,'{"kind":"hold-placed","at":1767227400000,"findAt":1767227400000,"submission":2,"hold":{"kind":"recovery","by":"supervisor","cause":"node-loss","rule":0,"awaitsCessation":true,"since":1767227400000,"until":1767231000000,"reason":"it''s \"naïve\" 日本 🚀 \\ $1 %s ;--\r\n\t\u0000\ud800"}}',2878683454);
INSERT INTO facts VALUES(1,27,'{"kind":"cessation","at":1767227460000,"ref":"2","ceased":false}',1215010628);
INSERT INTO facts VALUES(1,28,'{"kind":"resubmit","at":1767227520000,"by":"operator","operation":"operation-32","submission":2}',2801020282);
INSERT INTO facts VALUES(1,29,'{"kind":"authorize","at":1767227520000,"findAt":1767227520000,"submission":3,"triggerKey":"resubmit 2"}',2196669907);
INSERT INTO facts VALUES(1,30,'{"kind":"attempt","at":1767227520000,"submission":3,"attempt":1}',1178069533);
INSERT INTO facts VALUES(1,31,'{"kind":"reply","at":1767227520000,"to":"start","submission":3,"attempt":1,"answer":{"result":"refused","reason":"no such partition"}}',1758085724);
INSERT INTO facts VALUES(1,32,'{"kind":"outcome","at":1767227580000,"outcome":"failed","cause":"submit-refused"}',134369486);
INSERT INTO facts VALUES(1,33,'{"kind":"cancel","at":1767227640000,"by":"operator","operation":"operation-34"}',1879177059);
INSERT INTO facts VALUES(1,34,'{"kind":"stop-job","at":1767227640000}',4157141053);
INSERT INTO facts VALUES(1,35,'{"kind":"verified-stopped","at":1767227700000,"findAt":1767227700000,"ref":"1"}',4264788213);
INSERT INTO facts VALUES(1,36,'{"kind":"verified-stopped","at":1767227700000,"findAt":1767227700000,"ref":"2"}',1264676267);
INSERT INTO facts VALUES(1,37,'{"kind":"settled","at":1767227700000}',2525917140);
INSERT INTO facts VALUES(2,1,'{"kind":"authorize","at":1767225600000,"findAt":1767225600000,"submission":1,"triggerKey":"first"}',3862466797);
INSERT INTO facts VALUES(2,2,'{"kind":"attempt","at":1767225600000,"submission":1,"attempt":1}',1765379956);
PRAGMA application_id = 1146310740;
PRAGMA user_version = 1;
COMMIT;

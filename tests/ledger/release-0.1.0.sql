-- A log as release 0.1.0 wrote it. Never edit it: every later release must open it.
PRAGMA application_id = 1145652037;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE dice (
    throw INTEGER NOT NULL REFERENCES throws,
    place INTEGER NOT NULL,
    face INTEGER,
    colour TEXT NOT NULL,
    source TEXT NOT NULL,
    first_face INTEGER,
    first_colour TEXT NOT NULL,
    sides INTEGER NOT NULL,
    pool TEXT NOT NULL,
    doubt TEXT,
    aside TEXT,
    x REAL,
    y REAL,
    width REAL,
    PRIMARY KEY (throw, place)
) WITHOUT ROWID;
INSERT INTO "dice" VALUES(1,0,6,'white','simulated',6,'white',6,'dice',NULL,NULL,8.20194050391515133962e+02,4.51283850929207630987e+02,4.49560975609756070543e+01);
INSERT INTO "dice" VALUES(1,1,6,'white','corrected',2,'white',6,'dice',NULL,NULL,396.710884068728,2.05728469099511016796e+02,4.49560975609756070543e+01);
INSERT INTO "dice" VALUES(2,0,1,'','typed',1,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(2,1,6,'','typed',6,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(3,0,6,'','typed',6,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(4,0,6,'','typed',6,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(4,1,5,'','typed',5,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(4,2,3,'','typed',3,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(4,3,2,'','typed',2,'',6,'dice',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(5,0,4,'','typed',4,'',6,'hit',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "dice" VALUES(5,1,1,'','typed',1,'',6,'hit',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('arrangement','{"dice_set": "Bone", "selected": {"mechanic": "arkham", "options": {}, "player": "Ranger", "label": ""}}');
INSERT INTO "notes" VALUES('line','[4, 5]');
CREATE TABLE pieces (name TEXT PRIMARY KEY, value TEXT NOT NULL, notice TEXT);
INSERT INTO "pieces" VALUES('armour:Ranger','{"rating": 0, "full": 2}',NULL);
INSERT INTO "pieces" VALUES('ouroboros:ring','{"pools": [1, 2, 0], "sides": 6, "mixed": "", "start": "2d6,1d6,0"}',NULL);
INSERT INTO "pieces" VALUES('horde:horde','{"members": [1, 1], "standing": [1], "hits": 0, "damage_per_hit": 1}',NULL);
CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
INSERT INTO "players" VALUES(1,'Ranger');
CREATE TABLE rolls (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL UNIQUE,
    at TEXT NOT NULL,
    origin TEXT NOT NULL,
    mechanic TEXT NOT NULL,
    options TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    player TEXT NOT NULL,
    label TEXT NOT NULL,
    dice_set TEXT NOT NULL,
    run INTEGER,
    request_key TEXT UNIQUE,
    piece TEXT,
    piece_before TEXT,
    piece_after TEXT,
    choices TEXT NOT NULL,
    outcome TEXT,
    shown TEXT,
    luck REAL,
    undo TEXT NOT NULL
);
INSERT INTO "rolls" VALUES(1,4,'2026-12-25T10:55:20+00:00','simulated','armour','{"rating":2,"damage":2,"wearer":"Ranger"}','done',NULL,'Ranger','','Bone',NULL,NULL,'armour:Ranger',NULL,'{"rating":0,"full":2}','{}','{"absorbed":2,"damage":0,"rating":0,"headline":"2 absorbed","explanation":"0 damage gets through, and the armour''s rating is 0.","marks":[{"tone":"good","label":"absorbs 1"},{"tone":"good","label":"absorbs 1"}]}','{"marks":[{"tone":"good","label":"absorbs 1"},{"tone":"good","label":"absorbs 1"}]}',2.77777777777777762358e-02,'[{"what":"throw","void":false,"choices":{},"last_throw":0,"throws":{}},{"what":"correction","void":false,"choices":{},"last_throw":1,"throws":{"1":["counted",null,[{"face":6,"colour":"white","source":"simulated","first_face":6,"first_colour":"white","sides":6,"pool":"dice","doubt":null,"aside":null,"x":820.1940503915151,"y":451.28385092920763,"width":44.95609756097561},{"face":2,"colour":"white","source":"simulated","first_face":2,"first_colour":"white","sides":6,"pool":"dice","doubt":null,"aside":null,"x":396.710884068728,"y":205.72846909951102,"width":44.95609756097561}]]}}]');
INSERT INTO "rolls" VALUES(2,6,'2026-12-25T10:55:21+00:00','simulated','ouroboros','{"pools":"2,1,0"}','done',NULL,'','','Bone',NULL,NULL,'ouroboros:ring',NULL,'{"pools":[1,2,0],"sides":6,"mixed":"","start":"2d6,1d6,0"}','{}','{"pools":[1,2,0],"size":1,"pulled":0,"pushed":1,"headline":"A 1, B 2, C 0","explanation":"Move 1 die from A to B.","marks":[{"tone":"plain","label":"pulls"},{"tone":"good","label":"pushed"}]}','{"marks":[{"tone":"plain","label":"pulls"},{"tone":"good","label":"pushed"}]}',9.72222222222222209886e-01,'[{"what":"typed faces","void":false,"choices":{},"last_throw":0,"throws":{}}]');
INSERT INTO "rolls" VALUES(3,8,'2026-12-25T10:55:22+00:00','simulated','horde','{"pool":1,"members":"2x1"}','done',NULL,'','','Bone',NULL,NULL,'horde:horde',NULL,'{"members":[1,1],"standing":[1],"hits":0,"damage_per_hit":1}','{}','{"damage":1,"hits":0,"success":true,"critical":false,"extra_effect":0,"fallen":1,"standing":[1],"health":1,"headline":"1 damage","explanation":"Standing: 1 with 1 HP. 0 hits taken this round.","marks":[{"tone":"good","label":"highest"}]}','{"marks":[{"tone":"good","label":"highest"}]}',3.33333333333333314829e-01,'[{"what":"typed faces","void":false,"choices":{},"last_throw":0,"throws":{}}]');
INSERT INTO "rolls" VALUES(4,10,'2026-12-25T10:55:22+00:00','simulated','precision','{"skill":5}','choosing',NULL,'Ranger','','Bone',NULL,NULL,NULL,NULL,NULL,'{}',NULL,'{"marks":[{"tone":"good","label":"success"},{"tone":"plain","label":""},{"tone":"plain","label":""},{"tone":"plain","label":""}],"choice":{"choices":[{"successes":3,"precision":3,"faces":[6,6,6,3],"goals":[],"key":"3,3","label":"3 successes, precision 3"},{"successes":2,"precision":4,"faces":[6,6,4,4],"goals":[],"key":"2,4","label":"2 successes, precision 4"},{"successes":1,"precision":5,"faces":[6,5,5,5],"goals":[],"key":"1,5","label":"1 success, precision 5"}],"question":"spend","prompt":"Choose how to spend the skill points."}}',NULL,'[{"what":"typed faces","void":false,"choices":{},"last_throw":0,"throws":{}}]');
INSERT INTO "rolls" VALUES(5,12,'2026-12-25T10:55:22+00:00','simulated','attack','{"attacks":2}','waiting',NULL,'Thief','','Bone',NULL,NULL,NULL,NULL,NULL,'{}',NULL,'{"marks":[{"tone":"good","label":"hit"},{"tone":"plain","label":""}],"needs":{"dice":1,"prompt":"Throw 1 die to wound on 4+.","pools":[{"name":"wound","count":1,"sides":6,"least":1,"most":200,"colour":null,"size":null}]}}',NULL,'[{"what":"typed faces","void":false,"choices":{},"last_throw":0,"throws":{}}]');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    origin TEXT NOT NULL,
    dice_set TEXT NOT NULL,
    throws INTEGER NOT NULL,
    margin REAL NOT NULL,
    dice INTEGER,
    done INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    seconds REAL NOT NULL,
    state TEXT NOT NULL,
    reason TEXT
);
CREATE TABLE saved_rolls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    label TEXT NOT NULL,
    mechanic TEXT NOT NULL,
    options TEXT NOT NULL,
    UNIQUE (player, label)
);
INSERT INTO "saved_rolls" VALUES(1,1,'Bow','edge','{"check_dice": 2, "edge_dice": 1}');
CREATE TABLE tallies (
    origin TEXT NOT NULL,
    roll INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    method INTEGER NOT NULL,
    tally BLOB NOT NULL,
    PRIMARY KEY (origin, roll)
);
CREATE TABLE throws (
    id INTEGER PRIMARY KEY,
    roll INTEGER NOT NULL REFERENCES rolls,
    at TEXT NOT NULL,
    origin TEXT NOT NULL,
    move TEXT NOT NULL,
    status TEXT NOT NULL,
    doubt TEXT,
    photo_bytes INTEGER,
    disputed INTEGER NOT NULL,  -- once doubted or corrected: its photo is kept longest
    reading TEXT
);
INSERT INTO "throws" VALUES(1,1,'2026-12-25T10:55:21+00:00','simulated','tower','counted',NULL,51785,1,'{"dice":[{"face":6,"x":820.1940503915151,"y":451.28385092920763,"width":44.95609756097561,"colour":"white","sure":true,"reason":null,"colour_sure":true,"angle_deg":0.0,"lab":[0.0,0.0,0.0],"pips":[]},{"face":2,"x":396.710884068728,"y":205.72846909951102,"width":44.95609756097561,"colour":"white","sure":true,"reason":null,"colour_sure":true,"angle_deg":0.0,"lab":[0.0,0.0,0.0],"pips":[]}],"size":[1152,648],"doubts":[],"warnings":[],"read_ms":0.0,"sure":true}');
INSERT INTO "throws" VALUES(2,2,'2026-12-25T10:55:21+00:00','typed','typed','counted',NULL,NULL,0,NULL);
INSERT INTO "throws" VALUES(3,3,'2026-12-25T10:55:22+00:00','typed','typed','counted',NULL,NULL,0,NULL);
INSERT INTO "throws" VALUES(4,4,'2026-12-25T10:55:22+00:00','typed','typed','counted',NULL,NULL,0,NULL);
INSERT INTO "throws" VALUES(5,5,'2026-12-25T10:55:22+00:00','typed','typed','counted',NULL,NULL,0,NULL);
CREATE INDEX rolls_by_player ON rolls (player);
CREATE INDEX rolls_by_mechanic ON rolls (mechanic);
CREATE INDEX rolls_by_player_and_mechanic ON rolls (player, mechanic);
CREATE INDEX rolls_by_run ON rolls (run);
CREATE INDEX rolls_by_piece ON rolls (piece) WHERE piece IS NOT NULL;
CREATE INDEX open_rolls ON rolls (id)
    WHERE state IN ('waiting', 'throwing', 'checking', 'choosing');
CREATE INDEX throws_by_roll ON throws (roll);
CREATE INDEX photos_by_worth ON throws (disputed, id, photo_bytes) WHERE photo_bytes IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('players',1);
INSERT INTO "sqlite_sequence" VALUES('saved_rolls',1);
COMMIT;

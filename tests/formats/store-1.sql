-- A store as whyso 0.1.0 wrote it. It must open for ever, so never edit it.
BEGIN TRANSACTION;
CREATE TABLE whyso_calls (
	run_id TEXT NOT NULL,
	id TEXT NOT NULL,
	call_json TEXT NOT NULL,
	PRIMARY KEY (run_id, id),
	FOREIGN KEY(run_id) REFERENCES whyso_runs (id) ON DELETE CASCADE
);
INSERT INTO "whyso_calls" VALUES('2d3215d7efcb49e3bba6ddf59ad06057','29590187afd7475599f5ac4720dc1a7e','{"digest":"3148568c385a189885c8a47b034b6eb490a70477478722f590e7caf54a987995","text":"The effect is positive.\nAnswer: yes","cut_off":false,"input_tokens":100,"output_tokens":10,"budget_tokens":110,"seconds":0.036294602999987546}');
CREATE TABLE whyso_checkpoints (
	run_id TEXT NOT NULL,
	namespace TEXT NOT NULL,
	written_by TEXT NOT NULL,
	content BLOB NOT NULL,
	PRIMARY KEY (run_id, namespace),
	FOREIGN KEY(run_id) REFERENCES whyso_runs (id) ON DELETE CASCADE
);
INSERT INTO "whyso_checkpoints" VALUES('2d3215d7efcb49e3bba6ddf59ad06057','','whyso 0.1.0, langgraph 1.3.6',X'800495DC010000000000007D94288C0176944B048C027473948C20323032362D31322D32365430353A31303A31332E3935353231312B30303A3030948C026964948C2431663230306561612D316438322D366133642D383030302D386565626436366264393633948C0E6368616E6E656C5F76616C756573947D94288C087175657374696F6E948C15446F65732073616C7420636175736520727573743F948C0673747269637494898C0E5F5F70726567656C5F7461736B73945D94288C0F6C616E6767726170682E7479706573948C0453656E649493942981944E7D94288C046E6F6465948C06726561736F6E948C03617267947D942868086809680A898C066E756D626572944B01758C0774696D656F7574944E75869462680F2981944E7D94286812681368147D942868086809680A8968164B027568174E7586946265758C106368616E6E656C5F76657273696F6E73947D94288C095F5F73746172745F5F944B0268084B02680A4B02680B4B02758C0D76657273696F6E735F7365656E947D94288C095F5F696E7075745F5F947D94681F7D94681F4B0173758C10757064617465645F6368616E6E656C73945D9428680B6808680A65757D94288C06736F75726365948C046C6F6F70948C0473746570944B008C07706172656E7473947D947586942E');
CREATE TABLE whyso_format (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT whyso_format_pkc PRIMARY KEY (version_num)
);
INSERT INTO "whyso_format" VALUES('1');
CREATE TABLE whyso_runs (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	id TEXT NOT NULL,
	state TEXT NOT NULL,
	kind TEXT NOT NULL,
	method TEXT NOT NULL,
	model TEXT,
	background BOOLEAN NOT NULL,
	created DOUBLE NOT NULL,
	ended DOUBLE,
	holder TEXT,
	held_until DOUBLE,
	starts INTEGER NOT NULL,
	status TEXT,
	verdict TEXT,
	error_status INTEGER,
	title_json TEXT NOT NULL,
	request_json TEXT NOT NULL,
	outcome_json TEXT,
	UNIQUE (id)
);
INSERT INTO "whyso_runs" VALUES(1,'6e706b8402f444f582e680e4c879e81c','done','solve','solve',NULL,0,1.79826181193469572072e+09,1.79826181194101119044e+09,NULL,NULL,0,'solved',NULL,NULL,'"P(X=0)"','{"graph": ["X -> Y"], "facts": ["P(X=1) = 1/4"], "query": "P(X=0)"}','{"id":"6e706b8402f444f582e680e4c879e81c","method":"solve","status":"solved","answer":null,"value":0.75,"bounds":[0.75,0.75],"sharp":true,"assumptions":[],"strict_bounds":null,"fragile":false,"missing":[],"sets":null,"text":null,"interval":null,"explanation":"P(X=0) is 0.75.","problem":{"variables":{},"graph":["X -> Y"],"unobserved":[],"facts":["P(X=1) = 1/4"],"assume":[],"query":"P(X=0)"},"trace":[{"step":"estimand","summary":"The facts and the graph''s independences give it by the rules of probability.","details":["P(X=0) = 1 - P(X=1)"],"text":null},{"step":"arithmetic","summary":"P(X=0) = 0.75","details":["P(X=0) = 1 - 0.25 = 0.75"],"text":null}],"usage":{"model_calls":0,"input_tokens":0,"output_tokens":0,"seconds":0.006315539999832254}}');
INSERT INTO "whyso_runs" VALUES(2,'447bcc734c7541dc8a4198ca20c49614','done','ask','builtin','small',0,1.79826181195501232142e+09,1.79826181259101772311e+09,'ff403f1215c9472f9be7798bd8a20e0a',1.79826181332000732421e+09,0,'solved','yes',NULL,'"Rain affects traffic. The probability of traffic given rain is 70%. The probability of traffic given no rain is 30%. Wil"','{"question": "Rain affects traffic. The probability of traffic given rain is 70%. The probability of traffic given no rain is 30%. Will rain increase the chance of traffic?"}','{"id":"447bcc734c7541dc8a4198ca20c49614","method":"builtin","status":"solved","answer":"yes","value":0.4,"bounds":[0.4,0.4],"sharp":true,"assumptions":[],"strict_bounds":null,"fragile":false,"missing":[],"sets":null,"text":null,"interval":null,"explanation":"Yes. The average effect of \"rain\" on the chance of \"traffic\" is 0.4, which is above 0.","problem":{"variables":{"rain":["no","yes"],"traffic":["no","yes"]},"graph":["rain -> traffic"],"unobserved":[],"facts":["P(traffic=yes | rain=yes) = 70%","P(traffic=yes | rain=no) = 30%"],"assume":[],"query":"ATE(rain=yes -> traffic=yes) > 0"},"trace":[{"step":"variables","summary":"Found the variables and their states.","details":["rain: \"Rain\"","rain=no: \"no rain\"","rain=yes: \"rain\"","traffic=yes: \"traffic\""],"text":null},{"step":"read","summary":"Read a direct effect.","details":["rain -> traffic"],"text":"Rain affects traffic."},{"step":"read","summary":"Read a probability.","details":["P(traffic=yes | rain=yes) = 70%"],"text":"The probability of traffic given rain is 70%."},{"step":"read","summary":"Read a probability.","details":["P(traffic=yes | rain=no) = 30%"],"text":"The probability of traffic given no rain is 30%."},{"step":"question","summary":"Read the question.","details":["ATE(rain=yes -> traffic=yes) > 0"],"text":"Will rain increase the chance of traffic?"},{"step":"estimand","summary":"The graph gives it in terms of what can be observed.","details":["ATE(rain=yes -> traffic=yes) = P(traffic=yes | do(rain=yes)) - P(traffic=yes | do(rain=no))","P(traffic=yes | do(rain=no)) = P(traffic=yes | rain=no)","P(traffic=yes | do(rain=yes)) = P(traffic=yes | rain=yes)"],"text":null},{"step":"arithmetic","summary":"ATE(rain=yes -> traffic=yes) = 0.4","details":["ATE(rain=yes -> traffic=yes) = 0.7 - 0.3 = 0.4"],"text":null},{"step":"compare","summary":"ATE(rain=yes -> traffic=yes) > 0: yes","details":[],"text":null},{"step":"route","summary":"The built-in reader was certain, so no model was needed.","details":[],"text":null}],"usage":{"model_calls":0,"input_tokens":0,"output_tokens":0,"seconds":0.4782401990000835}}');
INSERT INTO "whyso_runs" VALUES(3,'fd3f27851f0a411497a475e05ef3c26d','failed','ask','io','small',0,1.79826181261600255966e+09,1.79826181385099887841e+09,'25fea5369826466c9812d9adf7bb7cbf',1.7982618146419878006e+09,0,NULL,NULL,502,'"Does salt cause rust?"','{"question": "Does salt cause rust?", "method": "io"}','{"code":"model_failed","message":"The language model answered 400."}');
INSERT INTO "whyso_runs" VALUES(4,'c895134cd43c4e9896ef2cad5cfcb27f','cancelled','ask','io','small',1,1.79826181386198258402e+09,1.79826181390499162675e+09,NULL,1798261814.865,1,NULL,NULL,NULL,'"Does \u0000 affect \u96e8?"','{"question": "Does \u0000 affect \u96e8?", "method": "io", "background": true}',NULL);
INSERT INTO "whyso_runs" VALUES(5,'2d3215d7efcb49e3bba6ddf59ad06057','queued','ask','self-consistency','small',1,1.79826181392398166654e+09,NULL,NULL,1.79826181493198823928e+09,0,NULL,NULL,NULL,'"Does salt cause rust?"','{"question": "Does salt cause rust?", "method": "self-consistency", "samples": 2, "background": true}',NULL);
CREATE INDEX whyso_runs_by_state ON whyso_runs (state, number);
CREATE INDEX whyso_runs_by_end ON whyso_runs (ended);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('whyso_runs',5);
COMMIT;

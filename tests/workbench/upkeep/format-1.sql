-- A made-up workspace as format 1 wrote it. Never edit it.
pragma user_version = 1;
CREATE TABLE decisions (
    key integer primary key,
    curator text not null,
    summary text not null,
    created_at text not null
);
CREATE TABLE decided_documents (
    decision integer not null references decisions,
    document integer not null references documents,
    stamp integer not null, -- the key of the document's last annotation before the decision; 0 if there was none
    primary key (decision, document)
) without rowid;
CREATE TABLE read_skips (
    assignment integer not null references assignments,
    note text not null,
    primary key (assignment, note)
) without rowid;
CREATE TABLE suspects (
    key integer primary key autoincrement, -- never used twice, so an open page cannot dismiss a stranger
    document integer not null references documents,
    start integer not null,
    stop integer not null,
    labelled text not null, -- JSON [[start, end, label], ...]: the settled spans there at the time
    suggested text not null, -- likewise
    score real not null,
    evidence text not null,
    found_at text not null
);
CREATE TABLE dismissed_suspects (
    document integer not null references documents,
    start integer not null,
    stop integer not null,
    labelled text not null,
    curator text not null,
    created_at text not null
);
CREATE INDEX dismissed_suspects_by_document on dismissed_suspects (document);
CREATE TABLE documents (
    key integer primary key,
    id text not null unique,
    doi text collate nocase,
    title text,
    year integer,
    text text not null,
    source text not null,
    imported_at text not null,
    verbatim integer not null default 0, -- arrived with labels, so was not cleaned
    variant_of integer references documents -- the document that stands for this paper in the corpus
);
CREATE INDEX documents_by_doi on documents (doi) where doi is not null;
CREATE INDEX documents_by_paper on documents (variant_of) where variant_of is not null;
CREATE TRIGGER text_never_changes before update of text on documents
begin select raise(abort, 'stored text never changes'); end;
CREATE VIEW corpus as select key, id, doi, title, year, text from documents where variant_of is null;
CREATE TABLE fingerprints (
    fingerprint blob not null,
    document integer not null references documents,
    primary key (fingerprint, document)
) without rowid;
CREATE TABLE dropped (
    key integer primary key,
    source text not null,
    place text not null, -- such as "line 12"
    title text not null,
    whole integer not null,
    reason text not null,
    text text not null,
    unique (source, place, title, reason)
);
CREATE INDEX dropped_by_kind on dropped (whole, key, reason);
CREATE INDEX dropped_by_reason on dropped (reason);
CREATE TABLE guideline_versions (
    number integer primary key,
    stamp text not null, -- what annotations carry; a return to an earlier state has that state's stamp
    ontology text not null, -- JSON
    text text not null,
    author text, -- null if it was found in the folder
    note text not null,
    created_at text not null
);
CREATE TABLE guideline_drafts (
    key integer primary key,
    base integer not null references guideline_versions,
    parent integer references guideline_drafts, -- where an undo leads
    ontology text not null,
    text text not null,
    author text,
    summary text not null,
    created_at text not null
);
CREATE TABLE dictionary_entries (
    spelling text primary key, -- shared by a term's variants
    term text not null,
    label text not null,
    listed integer not null, -- the other dictionaries or the patterns find it
    grown integer not null, -- it, or its label, comes from the settled labels
    suggested integer not null,
    correct integer not null,
    documents integer not null,
    good integer not null
) without rowid;
CREATE TABLE dictionary_choices (
    spelling text primary key,
    used integer not null,
    curator text not null
) without rowid;
CREATE TABLE annotations (
    key integer primary key,
    document integer not null references documents,
    annotator text, -- null for final labels, whether imported or adjudicated
    spans text, -- JSON [[start, end, label], ...]; null withdraws the annotator's earlier version
    disputed text not null default '[]', -- JSON [[start, end], ...]: stretches left undecided
    unsure integer not null default 0,
    note text not null default '',
    seconds real,
    edited_by text, -- someone other than the annotator who last changed it; for adjudicated labels, the curator
    round integer references rounds, -- set on work from Label Studio, and only there
    -- 'prefilled' or 'blind': whether the annotator saw suggestions; 'check': a known-answer test, never a label
    served text check (served in ('prefilled', 'blind', 'check')),
    guideline_version text not null,
    source text not null,
    created_at text not null
);
CREATE INDEX annotations_by_document on annotations (document, annotator, key);
CREATE TRIGGER annotations_never_change before update on annotations
begin select raise(abort, 'annotations are append-only'); end;
CREATE TRIGGER annotations_never_go before delete on annotations
begin select raise(abort, 'annotations are append-only'); end;
CREATE VIEW current_annotations as
select * from annotations
where spans is not null and key = (
    select max(key) from annotations as later
    where later.document = annotations.document and later.annotator is annotations.annotator
        and later.served is not 'check'
);
CREATE TABLE models (
    key integer primary key,
    name text not null unique, -- also its folder under models/
    card text not null, -- JSON: how it was made and how it scored
    created_at text not null
);
CREATE TABLE model_documents (
    model text not null references models (name),
    document integer not null references documents,
    split text not null,
    annotations text not null, -- JSON: the keys of the annotations that its labels were settled from
    primary key (model, document)
) without rowid;
CREATE TABLE model_predictions (
    model text not null references models (name),
    document integer not null references documents,
    spans text not null, -- JSON [[start, end, label, score], ...]
    primary key (model, document)
) without rowid;
CREATE TABLE promotions (
    key integer primary key,
    model text not null references models (name),
    previous integer references promotions, -- where a rollback leads
    reason text not null,
    created_at text not null
);
CREATE TABLE extractions (
    number integer primary key,
    tagger text not null,
    filter text not null,
    started_at text not null,
    finished_at text
);
CREATE TABLE readings (
    document integer primary key references documents,
    tagger text not null, -- changes whenever the spans would
    rules text not null, -- changes whenever the same spans would give other records
    outcome text not null check (outcome in ('read', 'filtered', 'unlabelled', 'failed')),
    error text,
    spans text -- JSON [[start, end, label, score], ...]; null if it was not tagged
);
CREATE TABLE extracted (
    key integer primary key,
    document integer not null references documents,
    added_in integer not null,
    removed_in integer,
    material text,
    material_normalized text,
    polymer_class text,
    property text not null,
    property_text text not null,
    value real,
    low real,
    high real,
    uncertainty real,
    qualifier text,
    unit text,
    value_text text not null,
    flag text,
    components text not null,
    monomers text not null,
    conditions text not null,
    composition text not null,
    sentence text not null,
    confidence real not null,
    model text not null,
    sentence_start integer not null,
    sentence_end integer not null,
    material_start integer,
    material_end integer,
    property_start integer not null,
    property_end integer not null,
    value_start integer not null,
    value_end integer not null,
    as_reported text, -- JSON of the numbers and unit, where they were converted to the corpus's usual unit
    words text generated always as (
        replace(replace(replace(
            coalesce(material, '') || ' ' || coalesce(material_normalized, '') || ' ' || coalesce(polymer_class, '')
                || ' ' || property || ' ' || property_text || ' ' || sentence,
        '_{', ''), '^{', ''), '}', '')
    ) virtual
);
CREATE INDEX extracted_by_document on extracted (document);
CREATE INDEX extracted_by_property on extracted (property, added_in, removed_in);
CREATE INDEX extracted_removed on extracted (removed_in) where removed_in is not null;
CREATE VIRTUAL TABLE extracted_words using fts5 (words, content = extracted, content_rowid = key, detail = none);
CREATE TRIGGER extracted_added after insert on extracted
begin insert into extracted_words (rowid, words) values (new.key, new.words); end;
CREATE TRIGGER extracted_deleted after delete on extracted
begin insert into extracted_words (extracted_words, rowid, words) values ('delete', old.key, old.words); end;
CREATE VIEW published as
select * from extracted
where added_in <= (select max(number) from extractions where finished_at is not null)
    and (removed_in is null or removed_in > (select max(number) from extractions where finished_at is not null));
CREATE VIEW records as
select documents.id as document, doi, year, material, material_normalized, polymer_class, property, property_text,
    value, low, high, uncertainty, qualifier, unit, value_text, flag, components, monomers, conditions, composition,
    sentence, confidence, model
from documents join published on published.document = documents.key
order by documents.key, value_start, published.key;
CREATE TABLE annotators (
    name text primary key collate nocase,
    email text not null unique collate nocase,
    active integer not null default 1,
    -- Their project in Label Studio. An id alone could be reused, or mean something else on another server.
    project_id integer,
    project_created_at text,
    guideline_version text -- the version that the project shows
);
CREATE TABLE rounds (
    number integer primary key,
    purpose text not null default 'label' check (purpose in ('label', 'relabel')),
    suggested_by text not null,
    guideline_version text not null,
    started_at text not null,
    finished_at text
);
CREATE TABLE assignments (
    key integer primary key,
    round integer not null references rounds,
    document integer not null references documents,
    annotator text not null references annotators,
    served text not null check (served in ('prefilled', 'blind', 'check')),
    suggestions text not null, -- JSON [[start, end, label, score], ...]
    state text not null default 'waiting' check (state in ('waiting', 'submitted', 'skipped', 'withdrawn')),
    note text not null default '', -- left with a skip
    unique (round, annotator, document)
);
CREATE INDEX assignments_by_document on assignments (document);
CREATE TABLE pulled (
    task text not null,
    user integer not null, -- Label Studio's id
    annotator text not null,
    fingerprint text not null,
    primary key (task, user)
) without rowid;
CREATE TABLE identity (
    uid text not null,
    home text -- the folder from which it last reached a team's server, which tells a copy from the original
);
CREATE TABLE splits (
    document integer primary key references documents,
    split text not null check (split in ('train', 'dev', 'test')),
    fixed integer not null default 0 -- a model has relied on it
);
CREATE TRIGGER fixed_splits_never_change before update on splits
when old.fixed and (new.split != old.split or not new.fixed)
begin select raise(abort, 'a document that a model has relied on never changes sides'); end;
CREATE TABLE users (
    name text primary key collate nocase,
    password_hash text not null,
    created_at text not null
);
insert into decisions values (1, 'curator-a', 'Saved d1', '2027-01-02T17:57:34+00:00');
insert into decided_documents values (1, 1, 2);
insert into documents values (1, 'd1', NULL, NULL, 2020, 'Made-up films of polystyrene had a glass transition temperature of 100 °C.', 'made-up.jsonl', '2027-01-02T17:57:33+00:00', 0, NULL);
insert into documents values (2, 'd2', NULL, NULL, 2021, 'Made-up films of poly(lactic acid) had a melting temperature of 175 °C.', 'made-up.jsonl', '2027-01-02T17:57:33+00:00', 0, NULL);
insert into documents values (3, 'd3', NULL, NULL, 2022, 'Made-up films of polyethylene had a tensile strength of 31 MPa.', 'made-up.jsonl', '2027-01-02T17:57:33+00:00', 0, NULL);
insert into fingerprints values (X'7D434D140021564A70E2BB1C7B9D415C', 3);
insert into fingerprints values (X'9F058F5A276416CDFFCC5D5E81555C1B', 1);
insert into fingerprints values (X'DA19426FAD7CC10880EE3CAAD7D7D595', 2);
insert into dropped values (1, 'made-up.jsonl', 'line 4', '', 1, 'placeholder for an abstract', 'N/A');
insert into guideline_versions values (1, '40693e29', '{"name":"polymer","labels":[{"name":"POLYMER","role":"polymer","aliases":[],"description":"A homopolymer, copolymer or blend, by name or abbreviation.","colour":"#1f77b4"},{"name":"POLYMER_CLASS","role":"class","aliases":["POLYMER_FAMILY"],"description":"A family of polymers, such as polyimide.","colour":"#17becf"},{"name":"MONOMER","role":"monomer","aliases":[],"description":"A stated repeat unit of a polymer.","colour":"#9467bd"},{"name":"ORGANIC_MATERIAL","role":"material","aliases":["ORGANIC"],"description":"An organic part of the formulation that is not a polymer.","colour":"#2ca02c"},{"name":"INORGANIC_MATERIAL","role":"material","aliases":["INORGANIC"],"description":"An inorganic part of the formulation, such as a filler.","colour":"#8c564b"},{"name":"MATERIAL_AMOUNT","role":"amount","aliases":["MATERIAL_AMT"],"description":"The number and unit of a component''s share.","colour":"#e377c2"},{"name":"PROPERTY_NAME","role":"property","aliases":["PROP_NAME"],"description":"A property for which the abstract gives a number.","colour":"#ff7f0e"},{"name":"PROPERTY_VALUE","role":"value","aliases":["PROP_VALUE"],"description":"That number with its unit.","colour":"#d62728"}],"candidate_words":["poly"]}', '# Made-up guidelines

Label each polymer.
', NULL, '', '2027-01-02T17:57:33+00:00');
insert into annotations values (1, 1, 'annotator-a', '[[17, 28, "POLYMER"], [35, 63, "PROPERTY_NAME"], [67, 73, "PROPERTY_VALUE"]]', '[]', 0, '', NULL, NULL, 1, 'blind', '40693e29', 'Label Studio', '2027-01-02T17:57:33+00:00');
insert into annotations values (2, 1, 'annotator-b', '[[17, 28, "POLYMER"], [35, 63, "PROPERTY_NAME"]]', '[]', 0, '', NULL, NULL, 1, 'blind', '40693e29', 'Label Studio', '2027-01-02T17:57:33+00:00');
insert into annotations values (3, 2, 'annotator-a', '[[17, 34, "POLYMER"], [41, 60, "PROPERTY_NAME"], [64, 70, "PROPERTY_VALUE"]]', '[]', 0, '', NULL, NULL, 1, 'prefilled', '40693e29', 'Label Studio', '2027-01-02T17:57:33+00:00');
insert into annotations values (4, 1, NULL, '[[17, 28, "POLYMER"], [35, 63, "PROPERTY_NAME"], [67, 73, "PROPERTY_VALUE"]]', '[]', 0, '', NULL, 'curator-a', NULL, NULL, '40693e29', 'adjudication 1', '2027-01-02T17:57:34+00:00');
insert into extractions values (1, 'labels and dictionary', 'none', '2027-01-02T17:57:34+00:00', '2027-01-02T17:57:36+00:00');
insert into readings values (1, '3d9f18dc57aae940', 'd52f4a5e43fd5a2f none', 'read', NULL, '[[17,28,"POLYMER",1.0],[35,63,"PROPERTY_NAME",1.0],[67,73,"PROPERTY_VALUE",1.0]]');
insert into readings values (2, '9979ea6805ed7271', 'd52f4a5e43fd5a2f none', 'read', NULL, '[[17,34,"POLYMER",1.0],[41,60,"PROPERTY_NAME",1.0],[64,70,"PROPERTY_VALUE",1.0]]');
insert into readings values (3, 'd52f4a5e43fd5a2f', 'd52f4a5e43fd5a2f none', 'read', NULL, '[[17,29,"POLYMER",0.8],[36,52,"PROPERTY_NAME",0.8],[56,62,"PROPERTY_VALUE",0.8]]');
insert into extracted values (1, 1, 1, NULL, 'polystyrene', 'polystyrene', 'styrenic polymer', 'glass transition temperature', 'glass transition temperature', 100.0, NULL, NULL, NULL, NULL, 'degC', '100 °C', NULL, '[]', '[]', '[]', 'neat', 'Made-up films of polystyrene had a glass transition temperature of 100 °C.', 0.9899, 'labels', 0, 74, 17, 28, 35, 63, 67, 73, NULL);
insert into extracted values (2, 2, 1, NULL, 'poly(lactic acid)', 'poly(lactic acid)', 'polyester', 'melting temperature', 'melting temperature', 175.0, NULL, NULL, NULL, NULL, 'degC', '175 °C', NULL, '[]', '[]', '[]', 'neat', 'Made-up films of poly(lactic acid) had a melting temperature of 175 °C.', 0.9899, 'labels', 0, 71, 17, 34, 41, 60, 64, 70, NULL);
insert into extracted values (3, 3, 1, NULL, 'polyethylene', 'polyethylene', 'polyolefin', 'tensile strength', 'tensile strength', 31.0, NULL, NULL, NULL, NULL, 'MPa', '31 MPa', NULL, '[]', '[]', '[]', 'neat', 'Made-up films of polyethylene had a tensile strength of 31 MPa.', 0.7083, 'dictionary', 0, 63, 17, 29, 36, 52, 56, 62, NULL);
insert into annotators values ('annotator-a', 'annotator-a@example.org', 1, NULL, NULL, NULL);
insert into annotators values ('annotator-b', 'annotator-b@example.org', 1, NULL, NULL, NULL);
insert into rounds values (1, 'label', 'dictionaries', '40693e29', '2027-01-02T17:57:33+00:00', '2027-01-02T17:57:34+00:00');
insert into rounds values (2, 'label', 'dictionaries', '40693e29', '2027-01-02T17:57:34+00:00', NULL);
insert into assignments values (1, 1, 1, 'annotator-a', 'blind', '[]', 'submitted', '');
insert into assignments values (2, 1, 1, 'annotator-b', 'blind', '[]', 'submitted', '');
insert into assignments values (3, 1, 2, 'annotator-a', 'prefilled', '[[17,34,"POLYMER",1.0],[41,60,"PROPERTY_NAME",1.0],[64,70,"PROPERTY_VALUE",1.0]]', 'submitted', '');
insert into assignments values (4, 2, 3, 'annotator-b', 'prefilled', '[[17,29,"POLYMER",1.0],[36,52,"PROPERTY_NAME",1.0],[56,62,"PROPERTY_VALUE",1.0]]', 'waiting', '');
insert into identity values ('38bb9aef4721', NULL);
insert into splits values (1, 'train', 0);
insert into users values ('operator', 'scrypt:32768:8:1$lZeKo5utnoqeES3c$056365e143f99a5f404bb44b49c6dea69eb4007718d47f38a95c4029893e99bc20236907c4e4f146414e705958189cb05085f49bfc42832dc96dae03f06339cf', '2027-01-02T17:57:34+00:00');
insert into users values ('curator-a', 'scrypt:32768:8:1$QAPWjsUk3AXppQj6$0bcd4d1e8c64ad177ddb21f2b35d6644af4a8fdb46886b7ef2d6ad19cfc665a085c590fa375f09425ec2c518247d15961ca36be1031ecae1cd008d5a72d8fe45', '2027-01-02T17:57:34+00:00');

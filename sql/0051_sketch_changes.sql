-- Each sketch notes the transaction that wrote it, so that a process can bring those that it keeps up to date.

CREATE FUNCTION makeready_private.note_writer() RETURNS trigger
LANGUAGE plpgsql SET search_path = '' AS $$
BEGIN
    NEW.written := pg_current_xact_id();
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION makeready_private.note_writer IS 'A row trigger that sets written to the current transaction.';

CREATE PROCEDURE makeready_private.follow_sketches(corpus text)
LANGUAGE plpgsql AS $procedure$
BEGIN
    -- A constant default first, which spares the table a rewrite.
    EXECUTE replace($script$
        ALTER TABLE makeready_private.{corpus}_sketches ADD COLUMN written xid8 NOT NULL DEFAULT '0';
        ALTER TABLE makeready_private.{corpus}_sketches ALTER written SET DEFAULT pg_current_xact_id();
        COMMENT ON COLUMN makeready_private.{corpus}_sketches.written IS 'The transaction that last wrote it.';
        CREATE INDEX {corpus}_sketches_written ON makeready_private.{corpus}_sketches (scope, written);
        COMMENT ON INDEX makeready_private.{corpus}_sketches_written IS 'Finds what has changed since a snapshot.';
        CREATE TRIGGER note_writer BEFORE UPDATE ON makeready_private.{corpus}_sketches
            FOR EACH ROW EXECUTE FUNCTION makeready_private.note_writer();
    $script$, '{corpus}', corpus);
END
$procedure$;
COMMENT ON PROCEDURE makeready_private.follow_sketches IS 'Has a corpus''s sketches note the transaction that wrote them.';

CALL makeready_private.follow_sketches('pattern');
CALL makeready_private.follow_sketches('passage');
CALL makeready_private.follow_sketches('message');

ALTER PROCEDURE makeready_private.create_search_index RENAME TO create_search_tables;
CREATE PROCEDURE makeready_private.create_search_index(
    corpus text, items text, readable_scopes text, writable_scopes text, has_graph boolean
)
LANGUAGE plpgsql AS $$
BEGIN
    CALL makeready_private.create_search_tables(corpus, items, readable_scopes, writable_scopes, has_graph);
    CALL makeready_private.follow_sketches(corpus);
END
$$;
COMMENT ON PROCEDURE makeready_private.create_search_index IS 'Makes a corpus. create_search_tables explains the arguments.';

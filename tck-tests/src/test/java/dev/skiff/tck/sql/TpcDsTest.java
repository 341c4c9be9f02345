package dev.skiff.tck.sql;

/** At a scale that loads in seconds, where about a fifth of the answers are empty. */
class TpcDsTest extends TpcDsChecks {
    TpcDsTest() {
        super(0.01);
    }
}

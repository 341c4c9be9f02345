package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** At the scale that the queries' constants were chosen for. A tenth of it leaves nearly a quarter of the answers empty. */
class TpcDsIT extends TpcDsChecks {
    TpcDsIT() {
        super(1);
    }

    @Test
    void onlyOneAnswerIsEmpty() throws IOException, SQLException {
        assertThat(emptyAnswers()).containsExactly("q78");
    }
}

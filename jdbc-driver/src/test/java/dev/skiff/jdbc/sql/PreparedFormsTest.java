package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The forms of query whose plans hold parameters in an unusual place, or depend on the rows. */
class PreparedFormsTest {
    @TempDir
    Path warehouse;

    @Test
    void parametersReachLambdasTryAndTies() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                PreparedStatement query = skiff.connection()
                        .prepareStatement(
                                "SELECT aggregate(filter([1, 2, 3], x -> x > ?), 0, (s, x) -> s + x), TRY(6 / ?)"
                                        + " FROM range(4) r (i) ORDER BY i / 2 FETCH FIRST ? ROWS WITH TIES")) {
            query.setInt(1, 1);
            query.setInt(2, 0);
            query.setInt(3, 1);
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("5 | NULL", "5 | NULL");

            query.setInt(1, 2);
            query.setInt(2, 3);
            query.setInt(3, 3);
            assertThat(Skiff.rows(query.executeQuery())).hasSize(4).containsOnly("3 | 2");
        }
    }

    @Test
    void anArrayBringsItsOwnTypeWhereItsPlaceGivesNone() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            for (String sql : List.of(
                    "SELECT col + 1 FROM posexplode(?) WHERE 'a' = ?",
                    "SELECT unnest(?) + 1 WHERE 'a' = ?",
                    "SELECT x + 1 FROM unnest(?) u (x) WHERE 'a' = ?",
                    "SELECT explode(transform(?, x -> x + 1)) WHERE 'a' = ?")) {
                try (PreparedStatement query = skiff.connection().prepareStatement(sql)) {
                    query.setArray(1, skiff.connection().createArrayOf("INT", new Object[] {4, 6}));
                    query.setString(2, "a");
                    assertThat(Skiff.rows(query.executeQuery())).as(sql).containsExactly("5", "7");
                    query.setInt(1, 4);
                    assertThatThrownBy(query::executeQuery).as(sql).hasMessageContaining("ARRAY");
                }
            }
        }
    }

    @Test
    void aPivotFindsItsCasesAtEachRun() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute("CREATE TABLE t AS SELECT 'b' AS k, 1 AS n");
            try (PreparedStatement query = skiff.connection().prepareStatement("PIVOT t ON k USING sum(n)")) {
                assertThat(Skiff.rows(query.executeQuery())).containsExactly("1");
                skiff.execute("INSERT INTO t VALUES ('a', 2)");
                assertThat(Skiff.rows(query.executeQuery())).containsExactly("2 | 1");
            }
            assertThatThrownBy(() -> {
                        try (PreparedStatement query =
                                skiff.connection().prepareStatement("PIVOT (SELECT * FROM t WHERE n = ?) ON k")) {
                            query.setInt(1, 1);
                            query.executeQuery();
                        }
                    })
                    .hasMessageContaining("list its cases with IN");
        }
    }
}

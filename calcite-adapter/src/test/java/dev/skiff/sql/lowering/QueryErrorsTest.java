package dev.skiff.sql.lowering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryErrorsTest {
    private static final MemoryNamespace DB = new MemoryNamespace()
            .table("orders", 3, "SELECT 1 AS id, 'x' AS status, 2 AS amount, CAST(ROW(1) AS ROW<zip INT>) AS dest")
            .view("loop", "SELECT * FROM loop")
            .view("stale", "SELECT gone FROM orders");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        SELECT staus FROM orders                   | UNKNOWN_COLUMN | did you mean 'status'? (line 1, column 8)
        SELECT o.amont FROM orders o               | UNKNOWN_COLUMN | not found in 'o'; did you mean 'amount'?
        SELECT order1.id FROM orders               | UNKNOWN_COLUMN | no table 'order1'; did you mean 'orders'?
        SELECT dest.zipp FROM orders               | UNKNOWN_COLUMN | did you mean 'zip'?
        SELECT 1 FROM ordres                       | UNKNOWN_TABLE | did you mean 'orders'? (line 1, column 15)
        SELECT 1 FROM defalt.orders                | UNKNOWN_DATABASE | did you mean 'default'?
        SELECT uper(status) FROM orders            | UNKNOWN_FUNCTION | did you mean 'upper'?
        SELECT sum(status) FROM orders             | TYPE_MISMATCH | must be a number
        SELECT id + dest FROM orders               | TYPE_MISMATCH | (line 1, column 8)
        SELECT 1 FROM orders WHERE id              | TYPE_MISMATCH | BOOLEAN
        SELECT id FROM orders a, orders b          | INVALID_STATEMENT | 'id' is ambiguous
        SELECT status, sum(id) FROM orders         | INVALID_STATEMENT | 'status' is not being grouped (line 1, column 8)
        SELECT (SELECT o.id) FROM orders o GROUP BY status | INVALID_STATEMENT | 'id' is not being grouped
        SELECT 1 FROM orders WHERE sum(id) > 1     | INVALID_STATEMENT | WHERE
        SELECT sum(max(id)) FROM orders            | INVALID_STATEMENT | nested
        SELECT rank() FROM orders                  | INVALID_STATEMENT | OVER
        SELECT upper(status) OVER () FROM orders   | INVALID_STATEMENT | neither an aggregate nor a window
        SELECT sum(id) OVER w FROM orders          | UNKNOWN_OBJECT | Window 'w'
        SELECT id FROM orders GROUP BY 2           | INVALID_STATEMENT | position 2
        SELECT DISTINCT id FROM orders ORDER BY amount | INVALID_STATEMENT | 'amount' is not in the select clause
        SELECT (SELECT 1, 2)                       | INVALID_STATEMENT | one column, not 2
        SELECT 1 UNION SELECT 1, 2                 | INVALID_STATEMENT | number of columns
        SELECT 1 UNION SELECT DATE '2020-01-01'    | TYPE_MISMATCH | UNION
        SELECT * FROM orders JOIN orders b USING (di) | UNKNOWN_COLUMN | left side
        SELECT * FROM orders, UNNEST(id)           | TYPE_MISMATCH | ARRAY
        SELECT grouping(id) FROM orders GROUP BY status | INVALID_STATEMENT | GROUPING
        SELECT 1 FROM orders GROUP BY CUBE (id, id, id, id, id, id, id, id, id, id, id, id, id) | LIMIT_EXCEEDED | 4096
        SELECT * FROM loop                         | INVALID_DEFINITION | refers to itself
        SELECT * FROM stale                        | UNKNOWN_COLUMN | In view 'default.stale': Column 'gone'
        """)
    void namesTheCauseAndItsPlace(String query, ErrorCode code, String message) {
        assertThatThrownBy(() -> DB.compile(query))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}

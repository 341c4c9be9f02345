package dev.skiff.sql.lowering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.schema.ResultColumn.Origin;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryMetadataTest {
    private final MemoryNamespace db = new MemoryNamespace()
            .table("Orders", 1, "SELECT 1 AS Id, CAST(NULL AS DATE) AS Placed")
            .view("recent", "SELECT id AS n FROM orders");

    @Test
    void labelsKeepTheCaseOfTheirColumnOrAlias() {
        assertThat(db.compile("SELECT ID, placed AS \"When\", id + 1, o.*, id FROM orders o")
                        .columns())
                .extracting(ResultColumn::label)
                .containsExactly("Id", "When", "id + 1", "Id", "Placed", "Id");
    }

    @Test
    void originsSurviveViewsSharedQueriesAndGrouping() {
        Origin id = new Origin("default", "Orders", "Id");
        assertThat(db.compile("WITH w AS (SELECT n FROM recent) SELECT n, n + 1, count(*) FROM w GROUP BY n")
                        .columns())
                .extracting(ResultColumn::origin)
                .containsExactly(id, null, null);
    }

    @Test
    void anOuterJoinMakesItsSideNullable() {
        assertThat(db.compile("SELECT a.id, a.placed, b.id FROM orders a LEFT JOIN orders b ON FALSE WHERE 1 = 0")
                        .columns())
                .extracting(ResultColumn::nullable)
                .containsExactly(false, true, true);
    }

    @Test
    void parametersTakeTheTypeOfTheirPlace() {
        assertThat(db.compile("SELECT ? FROM orders WHERE placed > ? AND id IN (?, 2) AND ? LIMIT ?")
                        .parameterTypes())
                .containsExactly(
                        StringType.STRING, SimpleType.DATE, SimpleType.INT, SimpleType.BOOLEAN, SimpleType.BIGINT);
    }

    @Test
    void insertedRowsAreConvertedOneByOneAndNeverCut() {
        List<DataType> targets = List.of(new StringType(2, false), SimpleType.BIGINT, SimpleType.DATE);
        CompiledQuery query = new QueryCompiler()
                .compile(
                        SqlParser.parseQuery(
                                "VALUES ('long', 9007199254740993, NULL), (1.50, 1e0, NULL)", Dialect.SKIFF),
                        db,
                        targets,
                        null,
                        db.context);
        assertThat(query.columns())
                .extracting(ResultColumn::type)
                .containsExactly(StringType.STRING, SimpleType.BIGINT, SimpleType.DATE);
        assertThat(db.rows(query)).containsExactly("long | 9007199254740993 | NULL", "1.50 | 1 | NULL");
    }
}

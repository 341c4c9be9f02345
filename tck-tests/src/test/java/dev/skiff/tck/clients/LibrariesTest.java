package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class LibrariesTest extends ClientTest {
    private static final LocalDateTime IN_THE_GAP = LocalDateTime.parse("2026-03-08T02:30:00");

    public record Item(int id, String name, BigDecimal value, LocalDate date, LocalDateTime seen) {}

    public interface Items {
        @Insert("INSERT INTO items VALUES (#{id}, #{name}, #{value}, #{date}, #{seen})")
        int add(Item item);

        @Select("SELECT * FROM items WHERE id = #{id}")
        Item find(int id);
    }

    @Test
    void hikariPoolsConnectionsAndResetsThem() throws Exception {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(dataSource());
            pool.setMaximumPoolSize(1);
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                connection.createStatement().execute("DELETE FROM items");
            }
            try (Connection connection = pool.getConnection()) {
                assertThat(connection.createStatement().executeUpdate("DELETE FROM items WHERE id = 2"))
                        .isEqualTo(1);
            }
        }
        assertThat(stored("items")).containsExactly(FIRST);
    }

    @Test
    void springWritesInBatchesAndTransactions() throws Exception {
        JdbcTemplate spring = new JdbcTemplate(dataSource());
        spring.batchUpdate(
                "INSERT INTO items (id, date, seen) VALUES (?, ?, ?)",
                List.of(new Object[] {3, null, IN_THE_GAP}, new Object[] {4, LocalDate.of(1500, 1, 1), null}));
        new SimpleJdbcInsert(spring).withTableName("items").execute(Map.of("id", 5, "name", "jam"));
        new TransactionTemplate(new DataSourceTransactionManager(spring.getDataSource()))
                .executeWithoutResult(transaction -> {
                    assertThat(spring.update("UPDATE items SET value = ?", 0)).isEqualTo(5);
                    transaction.setRollbackOnly();
                });
        assertThat(spring.queryForObject("SELECT seen FROM items WHERE id = ?", LocalDateTime.class, 3))
                .isEqualTo(IN_THE_GAP);
        assertThatThrownBy(() -> spring.execute("SELECT nmae FROM items")).isInstanceOf(BadSqlGrammarException.class);
        assertThat(stored("items"))
                .containsExactly(
                        FIRST,
                        SECOND,
                        "3 | NULL | NULL | NULL | 2026-03-08 02:30:00",
                        "4 | NULL | NULL | 1500-01-01 | NULL",
                        "5 | jam | NULL | NULL | NULL");
    }

    @Test
    void jooqRunsItsDefaultDialect() throws Exception {
        DSLContext jooq = DSL.using(skiff.connection(), SQLDialect.DEFAULT);
        Field<Integer> id = DSL.field(DSL.name("id"), Integer.class);
        Field<String> name = DSL.field(DSL.name("name"), String.class);
        assertThat(jooq.select(id)
                        .from("items")
                        .orderBy(name.desc().nullsLast())
                        .limit(1)
                        .offset(1)
                        .fetch(id))
                .containsExactly(2);
        assertThat(jooq.select(id.cast(String.class))
                        .from("items")
                        .where(name.containsIgnoreCase("E"))
                        .fetchOne(0))
                .isEqualTo("1");
        assertThat(jooq.fetchExists(DSL.table("items"), id.eq(9))).isFalse();

        skiff.execute("CREATE TABLE events (happened TIMESTAMP_LTZ(6))");
        Field<OffsetDateTime> happened = DSL.field("happened", OffsetDateTime.class);
        OffsetDateTime noon = OffsetDateTime.parse("2026-07-01T12:00:00.000001+02:00");
        jooq.insertInto(DSL.table("events"), happened).values(noon).execute();
        assertThat(jooq.select(happened).from("events").fetchOne(happened)).isAtSameInstantAs(noon);
        assertThat(stored("events")).containsExactly("2026-07-01 10:00:00.000001");
    }

    @Test
    void myBatisMapsRecordsBothWays() throws Exception {
        Configuration configuration =
                new Configuration(new Environment("test", new JdbcTransactionFactory(), dataSource()));
        configuration.addMapper(Items.class);
        Item item = new Item(3, null, new BigDecimal("1.25"), null, IN_THE_GAP);
        try (SqlSession session =
                new SqlSessionFactoryBuilder().build(configuration).openSession()) {
            assertThat(session.getMapper(Items.class).add(item)).isEqualTo(1);
            assertThat(session.getMapper(Items.class).find(3)).isEqualTo(item);
            session.commit();
        }
        assertThat(stored("items")).containsExactly(FIRST, SECOND, "3 | NULL | 1.25 | NULL | 2026-03-08 02:30:00");
    }
}

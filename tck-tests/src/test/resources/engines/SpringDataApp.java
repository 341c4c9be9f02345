import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.support.JdbcRepositoryFactoryBean;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Takes a URL and a number for its rows, and prints what it finds. Spring is told only the URL. */
@Configuration
public class SpringDataApp extends AbstractJdbcConfiguration {
    enum Status {
        OPEN,
        PAID
    }

    record Line(String item, int quantity) {}

    record Basket(
            @Id long id, @Version Integer version, Status status, Instant opened, String[] tags, List<Line> lines) {}

    interface Baskets extends CrudRepository<Basket, Long> {
        Page<Basket> findByStatusOrderByIdDesc(Status status, Pageable page);
    }

    @Bean
    NamedParameterJdbcOperations operations(DataSource source) {
        return new NamedParameterJdbcTemplate(source);
    }

    @Bean
    JdbcRepositoryFactoryBean<Baskets, Basket, Long> baskets() {
        return new JdbcRepositoryFactoryBean<>(Baskets.class);
    }

    @Bean
    PlatformTransactionManager transactionManager(DataSource source) {
        return new JdbcTransactionManager(source);
    }

    public static void main(String[] args) {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(DataSource.class, () -> new DriverManagerDataSource(args[0]));
            context.register(SpringDataApp.class);
            context.refresh();
            use(context.getBean(Baskets.class), Long.parseLong(args[1]));
        }
    }

    private static void use(Baskets baskets, long id) {
        Instant opened = Instant.parse("2026-07-01T06:30:00.123456Z");
        String[] tags = {"a", "b"};
        List<Line> lines = List.of(new Line("pen", 2), new Line("ink", 1));
        Basket first = baskets.save(new Basket(id, null, Status.OPEN, opened, tags, lines));
        baskets.save(new Basket(id, first.version(), Status.PAID, opened, tags, lines.subList(1, 2)));
        try {
            baskets.save(first);
        } catch (OptimisticLockingFailureException e) {
            System.out.println("a stale version is refused");
        }
        Page<Basket> paid = baskets.findByStatusOrderByIdDesc(Status.PAID, PageRequest.of(0, 1));
        Basket found = paid.getContent().get(0);
        System.out.println(paid.getTotalElements() + " paid: " + found.opened() + " " + List.of(found.tags()) + " "
                + found.lines());

        baskets.delete(baskets.save(new Basket(-id, null, Status.OPEN, opened, tags, lines)));
        baskets.deleteById(baskets.save(new Basket(-id, null, Status.OPEN, opened, tags, lines))
                .id());
        System.out.println("deleted: " + !baskets.existsById(-id));
    }
}

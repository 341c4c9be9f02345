import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Lob;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;

/** Takes a URL, a schema action and a number for its rows, and prints what it finds. Hibernate is told only the URL. */
public class HibernateApp {
    private static final LocalDateTime PLACED = LocalDateTime.parse("2026-03-08T01:30:00.000001");
    private static final Instant REPEATED_IN_NEW_YORK = Instant.parse("2026-11-01T06:30:00.123456Z");

    enum Status {
        OPEN,
        PAID
    }

    @Entity(name = "Customer")
    static class Customer {
        @Id
        long id;

        @Column(length = 40, unique = true)
        String name;

        @Version
        int version;

        @ElementCollection
        Set<String> tags = new TreeSet<>();

        Customer() {}

        Customer(long id, String name) {
            this.id = id;
            this.name = name;
        }
    }

    @Entity(name = "Purchase")
    @Table(name = "purchase", indexes = @Index(columnList = "status"))
    static class Purchase {
        @Id
        @GeneratedValue
        Long id;

        @ManyToOne
        Customer customer;

        @Enumerated(EnumType.STRING)
        Status status = Status.OPEN;

        Status ordinal = Status.PAID;
        BigDecimal amount = new BigDecimal("12.50");
        boolean gift = true;
        float weight = 1.5f;
        double ratio = 0.1;
        char grade = 'A';
        UUID reference = new UUID(1, 2);
        LocalDate due = LocalDate.parse("2026-01-31");
        LocalTime opens = LocalTime.parse("09:30:01");
        LocalDateTime placed = PLACED;
        Instant paid = REPEATED_IN_NEW_YORK;
        OffsetDateTime shipped = OffsetDateTime.parse("2026-11-01T06:30:00Z");
        Duration took = Duration.ofSeconds(90);

        @Lob
        String note = "湖";

        @Lob
        byte[] scan = {0, -1};

        int[] sizes = {1, 2};

        String values() {
            return Arrays.deepToString(new Object[] {
                status, ordinal, amount, gift, weight, ratio, grade, reference, due, opens, placed, paid, shipped, took,
                note, scan, sizes
            });
        }
    }

    @Entity(name = "Animal")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Animal {
        @Id
        @GeneratedValue(strategy = GenerationType.UUID)
        UUID id;

        int legs = 4;
    }

    @Entity(name = "Dog")
    static class Dog extends Animal {
        String bark = "woof";
    }

    @Entity(name = "Coupon")
    static class Coupon {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        Long id;

        @Column(length = 80)
        String code = "x".repeat(80);
    }

    public static void main(String[] args) {
        long number = Long.parseLong(args[2]);
        PersistenceConfiguration unit = new PersistenceConfiguration("shop")
                .property(PersistenceConfiguration.JDBC_URL, args[0])
                .property("hibernate.hbm2ddl.auto", args[1])
                .property("hibernate.hbm2ddl.halt_on_error", true)
                .property("hibernate.jdbc.batch_size", 10);
        Stream.of(Customer.class, Purchase.class, Animal.class, Dog.class, Coupon.class)
                .forEach(unit::managedClass);
        try (EntityManagerFactory shop = unit.createEntityManagerFactory()) {
            insert(shop, number);
            shop.runInTransaction(session -> query(session, number));
            lock(shop, number);
            shop.runInTransaction(session -> change(session, number));
        }
    }

    private static void insert(EntityManagerFactory shop, long number) {
        long id = shop.callInTransaction(session -> {
            Customer customer = new Customer(number, "Ann " + number);
            customer.tags.add("new");
            Purchase purchase = new Purchase();
            purchase.customer = customer;
            Stream.of(customer, purchase, new Dog(), new Coupon()).forEach(session::persist);
            return purchase.id;
        });
        String stored = shop.callInTransaction(
                session -> session.find(Purchase.class, id).values());
        System.out.println("values: " + (stored.equals(new Purchase().values()) ? "kept" : stored));
        try {
            shop.runInTransaction(session -> session.persist(new Customer(number, "Impostor")));
        } catch (PersistenceException e) {
            System.out.println("persist again: " + state(e));
        }
    }

    private static void query(EntityManager session, long number) {
        for (String query : List.of(
                "select count(distinct p.id), sum(p.amount) from Purchase p join p.customer c where p.gift and p.status = OPEN",
                "select c.name, concat(c.name, cast(null as String)), size(c.tags), locate('n', c.name) from Customer c"
                        + " where c.name ilike 'a%' order by c.id desc",
                "select p.due + 1 month, extract(day of week from p.due), (p.due - date 2026-01-01) by day,"
                        + " format(p.due as 'dd.MM.yyyy') from Purchase p where p.paid <> instant")) {
            System.out.println(Arrays.toString(session.createQuery(query, Object[].class)
                    .setFirstResult(0)
                    .setMaxResults(1)
                    .getSingleResult()));
        }
        try (ScrollableResults<Long> ids = session.unwrap(Session.class)
                .createQuery("select id from Customer order by id", Long.class)
                .scroll()) {
            System.out.println("scrolls to the last: " + (ids.last() && ids.get() == number));
        }
    }

    /** The row that was read under a lock changes, so what was decided from it must not commit. */
    private static void lock(EntityManagerFactory shop, long number) {
        try {
            shop.runInTransaction(session -> {
                session.find(Customer.class, number, LockModeType.PESSIMISTIC_WRITE);
                shop.runInTransaction(other -> other.find(Customer.class, number).name += "!");
                session.persist(new Dog());
            });
        } catch (PersistenceException e) {
            System.out.println("locked and changed: " + state(e));
        }
    }

    private static void change(EntityManager session, long number) {
        List<Integer> counts = Stream.of(
                        "update Purchase p set p.amount = p.amount + 1 where p.customer.name like '%!' and p.customer.id = :id",
                        "insert into Customer (id, name, version) values (:id, 'Bob', 0) on conflict(id) do update set version = version + 5",
                        "update Dog set bark = 'yap', legs = 3 where :id > 0",
                        "delete from Dog where legs = 3 and :id > 0")
                .map(change ->
                        session.createQuery(change).setParameter("id", number).executeUpdate())
                .toList();
        System.out.println("changed: " + counts + ", version " + session.find(Customer.class, number).version);
    }

    private static String state(Throwable failure) {
        return failure instanceof SQLException sql
                ? sql.getSQLState()
                : failure.getCause() == null ? failure.toString() : state(failure.getCause());
    }
}

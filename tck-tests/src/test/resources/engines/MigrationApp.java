import liquibase.command.CommandScope;
import org.flywaydb.core.Flyway;

/** Runs one command of Flyway or Liquibase: takes a URL, the command, and the folder or the changelog of the migrations. */
public class MigrationApp {
    public static void main(String[] args) throws Exception {
        if (args[1].startsWith("flyway")) {
            flyway(args[0], args[1], args[2]);
            return;
        }
        CommandScope command = new CommandScope(args[1]).addArgumentValue("url", args[0]);
        command.addArgumentValue("changelogFile", args[2])
                .addArgumentValue("count", 2)
                .addArgumentValue("force", true);
        command.setOutput(System.err).execute();
    }

    private static void flyway(String url, String command, String folder) {
        Flyway flyway = Flyway.configure()
                .dataSource(url, null, null)
                .schemas("shop")
                .locations("filesystem:" + folder)
                .baselineOnMigrate(command.equals("flyway-baseline"))
                .lockRetryCount(command.equals("flyway-impatient") ? 0 : 600)
                .cleanDisabled(false)
                .load();
        switch (command) {
            case "flyway-clean" -> flyway.clean();
            case "flyway-repair" -> flyway.repair();
            default -> System.out.println(flyway.migrate().migrationsExecuted);
        }
    }
}

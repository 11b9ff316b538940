package com.example;

import io.namedlocks.LockTimeoutException;
import java.util.Scanner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** For each line of input, edits a draft on a thread of its own. The edit lasts until the line "finish". */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] args) {
        Drafts drafts = SpringApplication.run(ShopApplication.class, args).getBean(Drafts.class);
        var finish = new java.util.concurrent.CompletableFuture<Void>();
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String line = input.nextLine();
            if (line.equals("finish")) {
                finish.complete(null);
                continue;
            }
            new Thread(() -> {
                try {
                    System.out.println("saved " + drafts.updateDraft(42, text -> {
                        System.out.println("editing");
                        finish.join();
                        return text + line;
                    }));
                } catch (LockTimeoutException e) {
                    System.out.println("busy " + e.getMessage());
                }
            }).start();
        }
    }
}

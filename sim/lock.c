/* The driver's one lock, which threads get in turn. But one that has waited
 * through a blocking copy is fast asleep, and a thread that comes straight back
 * takes the lock again before that one is up. */
#include "sim/state.h"

static struct host_thread *first_waiter(const struct lock *lock)
{
    return lock->waiters.head ? lock->waiters.head->data : NULL;
}

static bool await_turn(struct host_thread *thread, int64_t date_ns)
{
    struct lock *lock = &thread->sim->lock;

    thread->in_line = (GList){.data = thread};
    thread->lined_up_ns = date_ns;
    g_queue_push_tail_link(&lock->waiters, &thread->in_line);
    do {
        if (!agenda_sleep(thread->actor)) {
            thread->blocked_on = lock->holder->call;
            return false;
        }
    } while (lock->holder && lock->holder != thread);
    g_queue_unlink(&lock->waiters, &thread->in_line);
    lock->calls_on_end = 0;
    return true;
}

bool lock_take(struct host_thread *thread, int64_t *date_ns)
{
    struct lock *lock = &thread->sim->lock;

    host_keep_step(thread, *date_ns);
    if (lock->holder) {
        if (!await_turn(thread, *date_ns))
            return false;
        *date_ns = sim_now_ns(thread->sim);
    }
    lock->holder = thread;
    lock->calls_on_end = first_waiter(lock) ? lock->calls_on_end + 1 : 0;
    *date_ns = MAX(*date_ns, lock->freed_ns);
    return true;
}

void lock_release(struct host_thread *thread, int64_t date_ns, bool has_blocked)
{
    const struct device *device = thread->sim->device;
    struct lock *lock = &thread->sim->lock;
    struct host_thread *next;

    host_keep_step(thread, date_ns);
    next = first_waiter(lock);
    lock->freed_ns = date_ns;
    if (has_blocked)
        lock->unblocked_ns = date_ns;
    lock->holder = next && next->lined_up_ns < lock->unblocked_ns &&
                           lock->calls_on_end < device->driver.calls_on_end
                       ? NULL
                       : next;
    if (next)
        agenda_wake(next->actor, (double)sim_date((double)date_ns +
                                                  device->host.handover_ns));
}

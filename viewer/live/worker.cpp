#include "live/worker.h"

#include <QObject>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "platform/system.h"

namespace aftertrace::viewer {

struct Worker::Queue {
    std::mutex mutex;
    std::condition_variable wake;
    std::deque<Task> tasks;
    bool stopping = false;
    std::atomic<int> unfinished = 0;
    std::unique_ptr<QObject> receiver = std::make_unique<QObject>();

    void push(Task task) {
        const std::lock_guard lock(mutex);
        if (!stopping) {
            ++unfinished;
            tasks.push_back(std::move(task));
            wake.notify_one();
        }
    }

    /// Empty once the worker is stopping.
    Task pop() {
        std::unique_lock lock(mutex);
        wake.wait(lock, [this] { return stopping || !tasks.empty(); });
        if (stopping) {
            return {};
        }
        Task task = std::move(tasks.front());
        tasks.pop_front();
        return task;
    }
};

Worker::Worker() : queue_(std::make_shared<Queue>()) {
    thread_ = std::thread([queue = queue_.get()] {
        // Loading keeps every core busy, and the window must not queue behind it.
        platform::lower_thread_priority();
        while (Task task = queue->pop()) {
            task();
            task = nullptr;
            --queue->unfinished;
        }
    });
}

Worker::~Worker() {
    stop();
    queue_->receiver.reset();
}

void Worker::stop() {
    {
        const std::lock_guard lock(queue_->mutex);
        queue_->stopping = true;
        queue_->wake.notify_one();
    }
    if (thread_.joinable()) {
        thread_.join();
    }
}

void Worker::post(Task task) {
    queue_->push(std::move(task));
}

void Worker::deliver(Task task) {
    ++queue_->unfinished;
    QMetaObject::invokeMethod(
        queue_->receiver.get(),
        [queue = queue_.get(), task = std::move(task)] {
            task();
            --queue->unfinished;
        },
        Qt::QueuedConnection);
}

bool Worker::idle() const {
    return queue_->unfinished == 0;
}

std::shared_ptr<void> Worker::deferred_deleter(std::shared_ptr<const void> object) const {
    return {nullptr, [weak = std::weak_ptr(queue_), object = std::move(object)](void*) mutable {
                if (const auto queue = weak.lock()) {
                    queue->push([held = std::move(object)] {});
                }
            }};
}

void Ticket::deliver(Task task) const {
    worker_->deliver([ticket = *this, task = std::move(task)] {
        if (!ticket.cancelled()) {
            task();
        }
    });
}

void Job::start(Cause cause, std::function<void(const Ticket&)> work) {
    if (cause == Cause::NewQuestion) {
        cancel();
    }
    worker_.post([ticket = Ticket(worker_, generation_, *generation_), requests = requests_, request = ++*requests_,
                  cause, work = std::move(work)] {
        if ((cause == Cause::NewTask || *requests == request) && !ticket.cancelled()) {
            work(ticket);
        }
    });
}

}  // namespace aftertrace::viewer

"""The page that the server sends, and the actions that its script requests."""

import json
from collections.abc import Callable

from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.workbook import format_solution
from dslr.course.milestones.catalog import MILESTONES
from dslr.course.server.editing import WORKBOOK_PATH, read_workbook, save_function
from dslr.course.server.process import Worker
from dslr.resources import read_resource


class CourseApp:
    def __init__(self, course_page: str) -> None:
        self.page = _add_editors(course_page)
        self.example_worker = Worker()
        self.grading_worker = Worker()  # separate, so that no example can affect a grade
        self.actions: dict[str, Callable[..., object]] = {
            "/run": self.example_worker.run,
            "/check": self.grading_worker.run,
            "/stop": self.stop_workers,
            "/read": read_workbook,
            "/save": save_function,
        }

    def stop_workers(self) -> None:
        self.example_worker.stop()
        self.grading_worker.stop()


def _add_editors(page: str) -> str:
    course = {
        "workbookPath": str(WORKBOOK_PATH.resolve()),
        "exercises": {
            name: {"hint": exercise.hint, "solution": format_solution(exercise)}
            for name, exercise in EXERCISES.items()
        },
        "milestones": {milestone.name: milestone.required_exercises for milestone in MILESTONES},
    }
    course_json = json.dumps(course).replace("<", r"\u003c")  # so that it cannot end the script
    return page.replace(
        "</body>",
        f"""<style>{read_resource("course/server/server.css")}</style>
<script type="application/json" id="course-data">{course_json}</script>
<script type="module">{read_resource("course/server/server.js")}</script>
</body>""",
    )

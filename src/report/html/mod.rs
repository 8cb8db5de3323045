//! The student's page and the instructor's page.
